/* Whichever call fails, a command gives its right result, or names the cause and changes nothing.
 */
#include "disk/pv-disk-test.h"
#include "support/pv-scratch.h"

typedef struct
{
  const char *title;
  const PvCommand *command;
  const char *arguments;
  const char *output; /* NULL for standard output */
  guint calls;
  gboolean needs_named_files;
} Case;

typedef struct
{
  const Case *of;
  GBytes *earlier; /* of the output file */
  GBytes *right;
} Sweep;

/* Painting is slow, so one format stands for both in what is read. */
#define NO_READS (PV_CALL_ANY & ~PV_CALL_READ)

static const Case cases[] = {
  { "pvcap-to-pvcap", &pv_command_convert, "@in.pvcap -o @out/a.pvcap", "out/a.pvcap", PV_CALL_ANY,
    FALSE },
  { "pvcap-to-json", &pv_command_convert, "@in.pvcap -o @out/a.json", "out/a.json", PV_CALL_ANY,
    FALSE },
  { "pvcap-to-gzip", &pv_command_convert, "@in.pvcap -o @out/a.json.gz", "out/a.json.gz",
    PV_CALL_ANY, FALSE },
  { "pvcap-to-folded", &pv_command_convert, "@in.pvcap -o @out/a.folded", "out/a.folded",
    PV_CALL_ANY, FALSE },
  { "json-to-pvcap", &pv_command_convert, "@in.json -o @out/a.pvcap", "out/a.pvcap", PV_CALL_ANY,
    FALSE },
  { "gzip-to-json", &pv_command_convert, "@in.json.gz -o @out/a.json", "out/a.json", PV_CALL_ANY,
    FALSE },
  { "crop", &pv_command_convert, "@in.pvcap --from 3ms -o @out/a.json", "out/a.json", PV_CALL_ANY,
    FALSE },
  { "merge", &pv_command_convert, "@in.pvcap @in.json -o @out/a.json", "out/a.json", PV_CALL_ANY,
    FALSE },
  { "onto-input", &pv_command_convert, "@out/a.pvcap --from 3ms -o @out/a.pvcap", "out/a.pvcap",
    PV_CALL_ANY, FALSE },
  { "named-temporary", &pv_command_convert, "@in.pvcap -o @out/a.json", "out/a.json", NO_READS,
    TRUE },
  { "png", &pv_command_render, "@in.pvcap --size 400x200 -o @out/a.png", "out/a.png", PV_CALL_ANY,
    FALSE },
  { "svg", &pv_command_render, "@in.pvcap --size 400x200 -o @out/a.svg", "out/a.svg", NO_READS,
    FALSE },
  { "stats", &pv_command_stats, "@in.pvcap --format json", NULL, PV_CALL_ANY, FALSE },
  { "stats-of-gzipped-pvcap", &pv_command_stats, "@in.pvcap.gz --format json", NULL, PV_CALL_ANY,
    FALSE },
  { "stats-with-marker", &pv_command_stats, "@in.pvcap --frame-marker Draw", NULL, PV_CALL_ANY,
    FALSE },
  { "tree", &pv_command_tree, "@in.pvcap", NULL, PV_CALL_ANY, FALSE },
  { "hitches", &pv_command_hitches, "@in.pvcap --budget 0.5ms", NULL, PV_CALL_ANY, FALSE },
  { "compare", &pv_command_compare, "@in.pvcap @in.json", NULL, PV_CALL_ANY, FALSE },
};

/* cairo numbers the parts of an SVG from counters of the whole process. */
static GBytes *
read_output (const char *name)
{
  g_autoptr (GBytes) bytes = pv_disk_test_read (name);
  g_autoptr (GRegex) ids = NULL;
  char *text;

  if (!g_str_has_suffix (name, ".svg") || g_bytes_get_size (bytes) == 0)
    return g_steal_pointer (&bytes);
  ids = g_regex_new ("(surface|source-?|image|clip-?)[0-9]+", G_REGEX_RAW, 0, NULL);
  text = g_regex_replace_literal (ids, g_bytes_get_data (bytes, NULL),
                                  (gssize) g_bytes_get_size (bytes), 0, "", 0, NULL);
  return g_bytes_new_take (text, strlen (text));
}

/* Returns the result, wherever it went. */
static GBytes *
run (const Sweep *sweep, const PvFault *fault, gboolean *was_hit, GError **error)
{
  const Case *of = sweep->of;
  g_autoptr (GBytes) printed = NULL;
  GBytes *result;

  if (of->output != NULL)
    pv_disk_test_write (of->output, g_bytes_get_data (sweep->earlier, NULL),
                        g_bytes_get_size (sweep->earlier));
  printed = pv_disk_test_run (of->command, of->arguments, fault, was_hit, error);
  if (of->output == NULL)
    return g_steal_pointer (&printed);

  result = printed != NULL ? read_output (of->output) : pv_disk_test_read (of->output);
  g_assert_cmpuint (pv_disk_test_clear_output (), ==, 1);
  return result;
}

static gboolean
try_command (const PvFault *fault, gconstpointer data)
{
  const Sweep *sweep = data;
  g_autoptr (GError) error = NULL;
  gboolean was_hit;
  g_autoptr (GBytes) result = run (sweep, fault, &was_hit, &error);

  if (!was_hit || fault->code == 0)
    g_assert_no_error (error);
  if (error != NULL)
    pv_disk_test_assert_mentions (error, g_strerror (fault->code));
  if (result != NULL && !g_bytes_equal (result, error != NULL ? sweep->earlier : sweep->right))
    g_error ("Wrong output when call %u gives errno %d", fault->nth, fault->code);
  return was_hit;
}

static void
test_command (gconstpointer data)
{
  Sweep sweep = { .of = data, .earlier = pv_disk_test_read ("in.pvcap") };
  g_autoptr (GError) error = NULL;
  gboolean was_hit;

  pv_fault_refuse_nameless_files (sweep.of->needs_named_files);
  sweep.right = run (&sweep, &(PvFault){ 0 }, &was_hit, &error);
  g_assert_no_error (error);
  pv_fault_sweep (sweep.of->calls, try_command, &sweep);
  g_bytes_unref (sweep.right);
  g_bytes_unref (sweep.earlier);
}

static void
write_inputs (void)
{
  /* From 9 chunks on, there is a group above them. */
  g_autoptr (PvSnapshot) snapshot = pv_disk_test_new_capture (g_test_slow () ? 80 : 16, 700000);
  const char *gzip[] = { "gzip", "--keep", "in.pvcap", NULL };

  pv_disk_test_export (snapshot, "in.pvcap");
  pv_disk_test_export (snapshot, "in.json");
  pv_disk_test_export (snapshot, "in.json.gz");
  g_assert_true (g_spawn_sync (pv_test_get_scratch_folder (), (char **) gzip, NULL,
                               G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));
}

int
main (int argc, char **argv)
{
  pv_disk_test_init (&argc, &argv);
  write_inputs ();
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/command-faults/", cases[i].title, NULL);

      g_test_add_data_func (path, &cases[i], test_command);
    }
  return g_test_run ();
}
