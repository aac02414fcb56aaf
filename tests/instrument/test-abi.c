/* What programs that were built against a released profviewer.h, or speak its protocol, rely on.
 * These lists are only ever added to. */
#include <glib.h>
#include <profviewer.h>

#include "wire/pv-wire.h"

typedef struct
{
  size_t size;
  const char *program_name;
  const char *listen;
  size_t ring_bytes;
  int64_t wait_ms;
  const char *token;
  const char *output;
  size_t history_bytes;
  int64_t history_frames;
  int64_t trigger_ns;
  int64_t trigger_frames;
  const char *trigger_prefix;
} ReleasedOptions;

typedef struct
{
  uint32_t size;
  uint32_t id;
  const char *name;
  const char *file;
  const char *function;
  const char *group;
  const char *description;
  uint32_t line;
  uint32_t color;
} ReleasedSite;

#define ASSERT_TYPE(expression, ...)                                                               \
  g_assert_true (__builtin_types_compatible_p (__typeof__ (expression), __VA_ARGS__))
#define ASSERT_FIELD(Name, field)                                                                  \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_assert_cmpuint (offsetof (Profviewer##Name, field), ==, offsetof (Released##Name, field));   \
    ASSERT_TYPE (((Profviewer##Name *) NULL)->field,                                               \
                 __typeof__ (((Released##Name *) NULL)->field));                                   \
  }                                                                                                \
  G_STMT_END

static void
test_options (void)
{
  ASSERT_FIELD (Options, size);
  ASSERT_FIELD (Options, program_name);
  ASSERT_FIELD (Options, listen);
  ASSERT_FIELD (Options, ring_bytes);
  ASSERT_FIELD (Options, wait_ms);
  ASSERT_FIELD (Options, token);
  ASSERT_FIELD (Options, output);
  ASSERT_FIELD (Options, history_bytes);
  ASSERT_FIELD (Options, history_frames);
  ASSERT_FIELD (Options, trigger_ns);
  ASSERT_FIELD (Options, trigger_frames);
  ASSERT_FIELD (Options, trigger_prefix);
  g_assert_cmpuint (sizeof (ProfviewerOptions), >=, sizeof (ReleasedOptions));
}

static void
test_site (void)
{
  ASSERT_FIELD (Site, size);
  ASSERT_FIELD (Site, id);
  ASSERT_FIELD (Site, name);
  ASSERT_FIELD (Site, file);
  ASSERT_FIELD (Site, function);
  ASSERT_FIELD (Site, group);
  ASSERT_FIELD (Site, description);
  ASSERT_FIELD (Site, line);
  ASSERT_FIELD (Site, color);
  g_assert_cmpuint (sizeof (ProfviewerSite), >=, sizeof (ReleasedSite));
}

static void
test_functions (void)
{
  ASSERT_TYPE (profviewer_start, int (const ProfviewerOptions *));
  ASSERT_TYPE (profviewer_stop, void (void));
  ASSERT_TYPE (profviewer_get_port, int (void));
  ASSERT_TYPE (profviewer_capture_frame, int (const char *));
  ASSERT_TYPE (profviewer_capture_begin, int (const char *));
  ASSERT_TYPE (profviewer_capture_end, int (void));
  ASSERT_TYPE (profviewer_set_enabled, void (int));
  ASSERT_TYPE (profviewer_set_group_enabled, void (const char *, int));
  ASSERT_TYPE (profviewer_set_group_color, void (const char *, uint32_t));
  ASSERT_TYPE (profviewer_zone_begin, void (ProfviewerSite *));
  ASSERT_TYPE (profviewer_zone_end, void (void));
  ASSERT_TYPE (profviewer_zone_value, void (double));
  ASSERT_TYPE (profviewer_zone_text, void (const char *));
  ASSERT_TYPE (profviewer_event, void (ProfviewerSite *, uint64_t));
  ASSERT_TYPE (profviewer_frame, void (void));
  ASSERT_TYPE (profviewer_counter, void (ProfviewerSite *, double));
  ASSERT_TYPE (profviewer_message, void (const char *));
  ASSERT_TYPE (profviewer_set_thread_name, void (const char *));
  ASSERT_TYPE (profviewer_zone_begin_dynamic, void (ProfviewerSite *, const char *));
}

static void
test_constants (void)
{
  static const struct
  {
    const char *name;
    gint64 value;
    gint64 released;
  } constants[] = {
#define KEPT(name, released) { #name, name, released }
    KEPT (PROFVIEWER_RGB (0x123456), 0x1123456),
    KEPT (PROFVIEWER_MAX_GROUPS, 256),
    KEPT (PROFVIEWER_MAX_NAMES, 16384),
    KEPT (PROFVIEWER_MAX_NAME_LENGTH, 255),
    KEPT (PV_GROUP_SHIFT_, 22),
    KEPT (PV_WIRE_VERSION, 1),
    KEPT (PV_WIRE_DEFAULT_PORT, 19190),
    KEPT (PV_WIRE_MAGIC_SIZE, 8),
    KEPT (PV_WIRE_STREAM_HEADER_SIZE, 12),
    KEPT (PV_WIRE_RECORD_HEADER_SIZE, 5),
    KEPT (PV_WIRE_MAX_VARINT_SIZE, 10),
    KEPT (PV_WIRE_MAX_PAYLOAD_SIZE, 1 << 20),
    KEPT (PV_WIRE_MAX_STRING_SIZE, 4096),
    KEPT (PV_WIRE_MAX_SITE_ID, 1 << 20),
    KEPT (PV_WIRE_MAX_DEPTH, 4096),
    KEPT (PV_WIRE_TAG_BITS, 2),
    KEPT (PV_WIRE_TAG_MASK, 3),
    KEPT (PV_WIRE_COLOR_SET, 1 << 24),
    KEPT (PV_WIRE_RECORD_HELLO, 1),
    KEPT (PV_WIRE_RECORD_SITE, 2),
    KEPT (PV_WIRE_RECORD_THREAD, 3),
    KEPT (PV_WIRE_RECORD_THREAD_END, 4),
    KEPT (PV_WIRE_RECORD_EVENTS, 5),
    KEPT (PV_WIRE_RECORD_RUNS, 6),
    KEPT (PV_WIRE_RECORD_WATERMARK, 7),
    KEPT (PV_WIRE_RECORD_SCHEDULING, 8),
    KEPT (PV_WIRE_RECORD_GOODBYE, 9),
    KEPT (PV_WIRE_RECORD_SWITCH, 10),
    KEPT (PV_WIRE_RECORD_OVERHEAD, 11),
    KEPT (PV_WIRE_RECORD_ALIVE, 12),
    KEPT (PV_WIRE_RECORD_SKIP, 13),
    KEPT (PV_WIRE_TAG_END, 0),
    KEPT (PV_WIRE_TAG_BEGIN, 1),
    KEPT (PV_WIRE_TAG_OTHER, 2),
    KEPT (PV_WIRE_EVENT_FRAME, 1),
    KEPT (PV_WIRE_EVENT_COUNTER, 2),
    KEPT (PV_WIRE_EVENT_MESSAGE, 3),
    KEPT (PV_WIRE_EVENT_DROP, 4),
    KEPT (PV_WIRE_EVENT_VALUE, 5),
    KEPT (PV_WIRE_EVENT_TEXT, 6),
    KEPT (PV_WIRE_EVENT_COUNTED, 7),
    KEPT (PV_WIRE_EVENT_MISTAKE, 8),
    KEPT (PV_WIRE_MISTAKE_STRAY_END, 1),
    KEPT (PV_WIRE_MISTAKE_OPEN_AT_EXIT, 2),
    KEPT (PV_WIRE_MISTAKE_TOO_DEEP, 3),
    KEPT (PV_WIRE_RUN_UNKNOWN, 0),
    KEPT (PV_WIRE_RUN_PREEMPTED, 1),
    KEPT (PV_WIRE_RUN_WAITING, 2),
    KEPT (PV_WIRE_RUN_CONTINUES, 3),
    KEPT (PV_WIRE_RUN_END_MASK, 3),
    KEPT (PV_WIRE_RUN_LOST_BEFORE, 4),
    KEPT (PV_WIRE_METHOD_NONE, 0),
    KEPT (PV_WIRE_METHOD_SWITCHES, 1),
    KEPT (PV_WIRE_METHOD_ZONE_EDGES, 2),
    KEPT (PV_WIRE_REFUSAL_NONE, 0),
    KEPT (PV_WIRE_REFUSAL_PERMISSION, 1),
    KEPT (PV_WIRE_REFUSAL_UNSUPPORTED, 2),
    KEPT (PV_WIRE_REFUSAL_LOCKED_MEMORY, 3),
    KEPT (PV_WIRE_REFUSAL_DISABLED, 4),
    KEPT (PV_WIRE_REFUSAL_OTHER, 5),
  };

  for (gsize i = 0; i < G_N_ELEMENTS (constants); i++)
    if (constants[i].value != constants[i].released)
      g_test_fail_printf ("%s has changed", constants[i].name);
  g_assert_cmpstr (PV_WIRE_MAGIC, ==, "PVSTREAM");
  g_assert_cmpstr (PROFVIEWER_OVERFLOW_NAME, ==, "(too many names)");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/abi/options", test_options);
  g_test_add_func ("/abi/site", test_site);
  g_test_add_func ("/abi/functions", test_functions);
  g_test_add_func ("/abi/constants", test_constants);
  return g_test_run ();
}
