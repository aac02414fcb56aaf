/* Another program changes the input before the Nth read: the result is that of one version of the
 * file, or an error. */
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "disk/pv-disk-test.h"
#include "support/pv-scratch.h"

typedef struct
{
  const char *name;
  guint n_frames;
  guint stride; /* of N */
} Input;

static const Input inputs[] = {
  { "short.pvcap", 24, 1 },
  { "short.json", 24, 1 },
  { "short.json.gz", 24, 1 },
  /* Long enough for several threads to read it. */
  { "long.json", 20000, 7 },
};

static const Input *input;
static GBytes *first;
static GBytes *second; /* laid out as the first, with other durations */

static void
put (GBytes *bytes, gsize length)
{
  pv_disk_test_write (input->name, g_bytes_get_data (bytes, NULL), length);
}

static void
cut_short (void)
{
  put (first, g_bytes_get_size (first) / 2);
}

static void
overwrite (void)
{
  put (second, g_bytes_get_size (second));
}

static void
delete_file (void)
{
  g_autofree char *path = pv_test_dup_scratch_path (input->name);

  g_assert_no_errno (g_remove (path));
}

static void
replace (void)
{
  delete_file ();
  overwrite ();
}

static void
append (void)
{
  g_autofree char *path = pv_test_dup_scratch_path (input->name);
  int fd = g_open (path, O_WRONLY | O_APPEND, 0);

  g_assert_cmpint (write (fd, "\n", 1), ==, 1);
  close (fd);
}

static GBytes *
run_stats (const PvFault *fault, gboolean *was_hit, GError **error)
{
  g_autofree char *arguments = g_strconcat ("--format csv @", input->name, NULL);
  g_autofree char *path = pv_test_dup_scratch_path (input->name);

  /* The clock of files ticks more slowly than this test runs. */
  g_assert_no_errno (utimensat (AT_FDCWD, path, (struct timespec[]){ { 1, 0 }, { 1, 0 } }, 0));
  return pv_disk_test_run (&pv_command_stats, arguments, fault, was_hit, error);
}

static GBytes *
make_version (gint64 zone_ns)
{
  g_autoptr (PvSnapshot) snapshot = pv_disk_test_new_capture (input->n_frames, zone_ns);

  pv_disk_test_export (snapshot, input->name);
  return pv_disk_test_read (input->name);
}

/* Returns the number of errors. */
static guint
sweep (void (*meddle) (void), guint stride, GBytes *right)
{
  /* Before the first read, a change only chooses the version. */
  PvFault fault = { .calls = PV_CALL_READ, .nth = 2, .meddle = meddle };
  guint n_errors = 0;
  guint n_trials = 0;

  for (gboolean was_hit = TRUE; was_hit; fault.nth += stride, n_trials += was_hit)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (GBytes) report = NULL;

      put (first, g_bytes_get_size (first));
      report = run_stats (&fault, &was_hit, &error);
      if (error != NULL)
        pv_disk_test_assert_mentions (error, "cut short or overwritten while it was open");
      else
        g_assert_true (g_bytes_equal (report, right));
      n_errors += error != NULL;
    }
  g_test_message ("%u faults injected", n_trials);
  return n_errors;
}

static void
test_input (gconstpointer data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) right = NULL;
  guint stride;
  gboolean was_hit;

  input = data;
  stride = g_test_slow () ? 1 : input->stride;
  second = make_version (600000);
  first = make_version (700000);
  right = run_stats (&(PvFault){ 0 }, &was_hit, &error);
  g_assert_no_error (error);

  g_assert_cmpuint (sweep (cut_short, stride, right), >, 0);
  g_assert_cmpuint (sweep (overwrite, stride, right), >, 0);
  if (stride == 1)
    {
      g_assert_cmpuint (sweep (replace, stride, right), ==, 0);
      g_assert_cmpuint (sweep (delete_file, stride, right), ==, 0);
      g_assert_cmpuint (sweep (append, stride, right), ==, 0);
    }
  g_bytes_unref (first);
  g_bytes_unref (second);
}

int
main (int argc, char **argv)
{
  pv_disk_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (inputs); i++)
    {
      g_autofree char *path = g_strconcat ("/changing-files/", inputs[i].name, NULL);

      g_test_add_data_func (path, &inputs[i], test_input);
    }
  return g_test_run ();
}
