#include "pv-test-viewer.h"

#include "instrument/pvi-groups.h"
#include "instrument/pvi-names.h"
#include "instrument/pvi-sites.h"

#include <profviewer.h>

/* Without the flight recorder, a viewer sees nothing of earlier tests. */
static int
start_with_ring (size_t ring_bytes)
{
  ProfviewerOptions options = PROFVIEWER_OPTIONS_INIT;

  options.listen = "127.0.0.1:0";
  options.history_frames = -1;
  options.ring_bytes = ring_bytes;
  g_assert_cmpint (profviewer_start (&options), ==, 0);
  return pv_test_viewer_connect ();
}

static int
start (void)
{
  return start_with_ring (0);
}

static void
assert_outline (int fd, const char *expected)
{
  g_autoptr (PvTestStream) stream = pv_test_viewer_finish (fd);

  g_assert_cmpstr (stream->outline->str, ==, expected);
  g_assert_cmpuint (stream->n_open, ==, 0);
  g_assert_cmpuint (stream->n_dropped, ==, 0);
}

static void
test_attachments (void)
{
  int fd = start ();

  PV_ZONE_VALUE (1);
  {
    PV_ZONE_DESCRIBED ("Render", "Draw", "Submits the scene");
    PV_ZONE_VALUE (2.5);
    PV_ZONE_TEXT ("castle.mesh");
    PV_ZONE_TEXT (NULL);
    PV_EVENT ("Calls", 300);
    PV_EVENT ("None", 0);
    for (int i = 0; i < 3; i++)
      {
        g_autofree char *name = g_strdup_printf ("Pass %d", i % 2);

        PV_ZONE_DYNAMIC (name);
      }
  }
  assert_outline (fd, "Draw([2.5][castle.mesh]Calls*300Pass 0()Pass 1()Pass 0())");
}

static void
test_switch_inside_zone (void)
{
  int fd;

  PV_ZONE_BEGIN ("Before start");
  fd = start ();
  {
    PV_ZONE ("Outer");
    profviewer_set_enabled (0);
    PV_FRAME ();
    {
      PV_ZONE ("Off");
      profviewer_set_enabled (1);
      PV_ZONE_VALUE (1);
      {
        PV_ZONE ("Inner");
        PV_ZONE_VALUE (2);
      }
      PV_ZONE_TEXT ("lost");
    }
    PV_ZONE_VALUE (3);
    profviewer_set_enabled (0);
  }
  profviewer_set_enabled (1);
  PV_ZONE_END ();
  assert_outline (fd, "Outer(Inner([2])[3])");
}

/* Calls the functions, as a program built without the inline checks does, or the inline checks. */
static void
test_random_switching (gconstpointer use_functions)
{
  static ProfviewerSite sites[] = {
    { .size = sizeof (ProfviewerSite), .name = "A", .group = "First" },
    { .size = sizeof (ProfviewerSite), .name = "B", .group = "Second" },
    { .size = sizeof (ProfviewerSite), .name = "C" },
  };
  g_autoptr (GRand) rand = g_rand_new_with_seed (use_functions != NULL ? 7 : 8);
  g_autoptr (GString) expected = g_string_new (NULL);
  gboolean on[3] = { TRUE, TRUE, TRUE }, recorded[1000];
  int fd = start (), depth = 0;

  for (int step = 0; step < 900 || depth > 0; step++)
    {
      int action = step < 900 ? g_rand_int_range (rand, 0, 3) : 1;
      int i = g_rand_int_range (rand, 0, 3);

      if (action == 0)
        {
          if (use_functions != NULL)
            profviewer_zone_begin (&sites[i]);
          else
            profviewer_begin_ (&sites[i]);
          recorded[depth] = on[i] && on[2];
          if (recorded[depth++])
            g_string_append_printf (expected, "%s(", sites[i].name);
        }
      else if (action == 1 && depth > 0)
        {
          if (use_functions != NULL)
            profviewer_zone_end ();
          else
            PV_ZONE_END ();
          g_string_append (expected, recorded[--depth] ? ")" : "");
        }
      else
        {
          on[i] = g_rand_int_range (rand, 0, 3) > 0;
          profviewer_set_group_enabled (sites[i].group, on[i]);
        }
    }

  for (int i = 0; i < 3; i++)
    profviewer_set_group_enabled (sites[i].group, 1);
  g_assert_cmpuint (expected->len, >, 100);
  assert_outline (fd, expected->str);
}

static void
test_group_off_before_use (void)
{
  int fd;

  profviewer_set_group_enabled ("Audio", 0);
  fd = start ();
  for (int i = 0; i < 3; i++)
    {
      PV_ZONE_IN ("Audio", "Mix");
      PV_ZONE_VALUE (i);
      profviewer_set_group_enabled ("Audio", i == 1);
    }
  assert_outline (fd, "Mix([2])");
}

static gpointer
leave_zones_open (gpointer data G_GNUC_UNUSED)
{
  PV_ZONE_END ();
  PV_ZONE_BEGIN ("Job");
  PV_ZONE_BEGIN ("Step");
  return NULL;
}

static void
test_unbalanced (void)
{
  int fd = start ();

  g_thread_join (g_thread_new (NULL, leave_zones_open, NULL));
  assert_outline (fd, "<stray ?>Job(Step(<open Step>)<open Job>)");
}

static void
test_too_deep (void)
{
  g_autoptr (PvTestStream) stream = NULL;
  int fd = start ();

  for (int i = 0; i < PV_WIRE_MAX_DEPTH + 2; i++)
    PV_ZONE_BEGIN ("Deep");
  PV_ZONE_VALUE (1);
  for (int i = 0; i < PV_WIRE_MAX_DEPTH + 2; i++)
    PV_ZONE_END ();

  stream = pv_test_viewer_finish (fd);
  g_assert_true (g_str_has_suffix (stream->outline->str, "Deep(<deep Deep><deep Deep>"));
  g_assert_cmpuint (stream->n_zones, ==, PV_WIRE_MAX_DEPTH);
  g_assert_cmpuint (stream->n_dropped, ==, 0);
}

static gpointer
overflow_ring (gpointer data G_GNUC_UNUSED)
{
  for (int i = 0; i < 100000; i++)
    {
      PV_ZONE_IN ("Muted", "Around");
      PV_ZONE ("Outer");
      PV_ZONE_IN ("Muted", "Between");
      PV_ZONE ("Inner");
    }
  g_assert_cmpuint (profviewer_skipped_, ==, 0);
  return NULL;
}

static void
test_drops_among_skipped (void)
{
  g_autoptr (PvTestStream) stream = NULL;
  int fd = start_with_ring (1);

  profviewer_set_group_enabled ("Muted", 0);
  g_thread_join (g_thread_new (NULL, overflow_ring, NULL));
  stream = pv_test_viewer_finish (fd);
  g_assert_cmpuint (stream->n_zones + stream->n_dropped, ==, 200000);
  g_assert_null (strchr (stream->outline->str, '<'));
}

static void
assert_switches (bool all, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);
  PviBuffer out;

  g_assert_true (pvi_buffer_init (&out));
  pvi_groups_write_switches (&out, all);
  for (const uint8_t *at = out.bytes; at < out.bytes + out.size;)
    {
      PvWireReader in = pv_wire_reader (at + PV_WIRE_RECORD_HEADER_SIZE, pv_wire_get_u32 (at + 1));
      guint enabled = pv_wire_read_varint (&in);
      guint color = pv_wire_read_varint (&in);
      PvWireReader name = pv_wire_read_sized (&in);

      g_assert_cmpint (at[0], ==, PV_WIRE_RECORD_SWITCH);
      g_string_append_printf (text, "%.*s:%u:%x ", (int) pv_wire_reader_get_left (&name),
                              (const char *) name.next, enabled, color);
      at = in.end;
    }
  pvi_buffer_destroy (&out);
  g_assert_cmpstr (text->str, ==, expected);
}

/* Groups and names last as long as the process, so the tests that use them up get their own. */
static gboolean
is_own_process (void)
{
  if (g_test_subprocess ())
    return TRUE;
  g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
  g_test_trap_assert_passed ();
  return FALSE;
}

static void
test_switch_records (void)
{
  if (!is_own_process ())
    return;

  profviewer_set_group_color ("Render", 0x3584e4);
  profviewer_set_group_enabled ("Audio", 0);
  assert_switches (true, ":1:0 Render:1:13584e4 Audio:0:0 ");
  assert_switches (false, "Render:1:13584e4 Audio:0:0 ");
  profviewer_set_group_enabled ("Audio", 0);
  assert_switches (false, "");

  for (int i = 2; i < PROFVIEWER_MAX_GROUPS; i++)
    {
      g_autofree char *name = g_strdup_printf ("%d", i);

      g_assert_cmpuint (pvi_groups_intern (name), ==, i + 1);
    }
  profviewer_set_group_enabled ("One too many", 0);
  g_assert_cmpuint (pvi_groups_intern ("One too many"), ==, 0);
  g_assert_false (profviewer_off_[0]);
}

static ProfviewerSite place = { .size = sizeof place, .name = "" };

static guint32
intern_number (int number)
{
  char name[16];

  g_snprintf (name, sizeof name, "%d", number);
  return pvi_names_intern (&place, name);
}

static gpointer
intern_half (gpointer data G_GNUC_UNUSED)
{
  guint32 *ids = g_new (guint32, PROFVIEWER_MAX_NAMES / 2);

  for (int i = 0; i < PROFVIEWER_MAX_NAMES / 2; i++)
    ids[i] = intern_number (i);
  return ids;
}

static void
test_name_cap (void)
{
  g_autoptr (GHashTable) distinct = g_hash_table_new (NULL, NULL);
  g_autofree guint32 *ours = NULL, *theirs = NULL;
  const PviSite *overflow;
  GThread *thread;
  guint32 overflow_id;

  if (!is_own_process ())
    return;

  g_assert_cmpint (pvi_sites_init (), ==, 0);
  thread = g_thread_new (NULL, intern_half, NULL);
  ours = intern_half (NULL);
  theirs = g_thread_join (thread);
  g_assert_cmpmem (ours, PROFVIEWER_MAX_NAMES * 2, theirs, PROFVIEWER_MAX_NAMES * 2);

  for (int i = 0; i < PROFVIEWER_MAX_NAMES; i++)
    g_assert_true (g_hash_table_add (distinct, GUINT_TO_POINTER (intern_number (i))));
  overflow_id = intern_number (-1);
  overflow = pvi_sites_get_newest ();
  g_assert_false (g_hash_table_contains (distinct, GUINT_TO_POINTER (overflow_id)));
  g_assert_nonnull (memmem (overflow->payload, overflow->size, PROFVIEWER_OVERFLOW_NAME,
                            strlen (PROFVIEWER_OVERFLOW_NAME)));
  g_assert_cmpuint (intern_number (-2), ==, overflow_id);
  g_assert_cmpuint (intern_number (5), ==, ours[5]);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/zones/attachments", test_attachments);
  g_test_add_func ("/zones/switch-inside-zone", test_switch_inside_zone);
  g_test_add_data_func ("/zones/random-switching/macros", NULL, test_random_switching);
  g_test_add_data_func ("/zones/random-switching/functions", "", test_random_switching);
  g_test_add_func ("/zones/group-off-before-use", test_group_off_before_use);
  g_test_add_func ("/zones/unbalanced", test_unbalanced);
  g_test_add_func ("/zones/too-deep", test_too_deep);
  g_test_add_func ("/zones/drops-among-skipped", test_drops_among_skipped);
  g_test_add_func ("/zones/switch-records", test_switch_records);
  g_test_add_func ("/zones/name-cap", test_name_cap);
  return g_test_run ();
}
