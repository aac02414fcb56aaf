/* libprofviewer: marks zones, frames, counters and messages, and serves them to Profviewer.
 *
 *   cc game.c $(pkg-config --cflags --libs profviewer)
 *
 * Everything may be called from any thread, but not from a signal handler. Outside
 * profviewer_start () and profviewer_stop () the macros record nothing. With PROFVIEWER_DISABLE
 * defined they evaluate no argument and there is nothing to link.
 */

#pragma once

#include <errno.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C"
{
#endif

  /* Start from PROFVIEWER_OPTIONS_INIT. Zero is every field's default, and the environment
   * overrides the fields. Later releases add fields at the end. */
  typedef struct
  {
    size_t size;                /* sizeof (ProfviewerOptions) */
    const char *program_name;   /* default: the executable's name */
    const char *listen;         /* as PROFVIEWER_LISTEN: "HOST:PORT" or "off" */
    size_t ring_bytes;          /* each thread's buffer; default 8 MiB */
    int64_t wait_ms;            /* how long to wait for a viewer; negative for no limit */
    const char *token;          /* as PROFVIEWER_TOKEN */
    const char *output;         /* as PROFVIEWER_OUTPUT */
    size_t history_bytes;       /* the flight recorder's limit; default 32 MiB */
    int64_t history_frames;     /* its other limit, up to 14,400; default 600; negative for none */
    int64_t trigger_ns;         /* the frames around one that takes longer go to a file */
    int64_t trigger_frames;     /* how many on each side of it; default 30 */
    const char *trigger_prefix; /* of those files, to which "-FRAME.pvstream" is added */
  } ProfviewerOptions;

#define PROFVIEWER_OPTIONS_INIT                                                                    \
  {                                                                                                \
    sizeof (ProfviewerOptions), NULL, NULL, 0, 0, NULL, NULL, 0, 0, 0, 0, NULL                     \
  }

  /* A place in the source. It must be static and writable. The strings are copied at its first
   * use, and any but the name may be NULL. */
  typedef struct
  {
    uint32_t size; /* sizeof (ProfviewerSite) */
    uint32_t id;   /* 0; the library's own */
    const char *name;
    const char *file;
    const char *function;
    const char *group;
    const char *description;
    uint32_t line;
    uint32_t color; /* 0, or PROFVIEWER_RGB (0xRRGGBB) */
  } ProfviewerSite;

#define PROFVIEWER_RGB(rgb) (0x1000000u | (rgb))

/* Zones of further groups follow profviewer_set_enabled () alone. */
#define PROFVIEWER_MAX_GROUPS 256

/* PV_ZONE_DYNAMIC keeps this many pairs of a place and a name, each name cut to this many bytes.
 * Zones with further names are recorded under the overflow name. */
#define PROFVIEWER_MAX_NAMES 16384
#define PROFVIEWER_MAX_NAME_LENGTH 255
#define PROFVIEWER_OVERFLOW_NAME "(too many names)"

#ifdef __cplusplus
#define PV_TO_DOUBLE_(value) static_cast<double> (value)
#define PV_TO_COUNT_(value) static_cast<uint64_t> (value)
#else
#define PV_TO_DOUBLE_(value) ((double) (value))
#define PV_TO_COUNT_(value) ((uint64_t) (value))
#endif

#ifndef PROFVIEWER_DISABLE

#define PROFVIEWER_API __attribute__ ((visibility ("default")))

  /* OPTIONS may be NULL. Returns 0 or a negative errno, -EALREADY if it is running. */
  PROFVIEWER_API int profviewer_start (const ProfviewerOptions *options);

  /* Delivers what is buffered, waiting at most three seconds, and closes the endpoint. */
  PROFVIEWER_API void profviewer_stop (void);

  /* The port that the endpoint listens on, or 0 if there is none. */
  PROFVIEWER_API int profviewer_get_port (void);

  /* Each writes a file on the library's thread, and returns 0 or a negative errno. The first takes
   * the next whole frame; the others take everything between them. */
  PROFVIEWER_API int profviewer_capture_frame (const char *path);
  PROFVIEWER_API int profviewer_capture_begin (const char *path);
  PROFVIEWER_API int profviewer_capture_end (void);

  /* These may be called at any moment, before profviewer_start () too. A zone that has begun is
   * always ended. A group's zones are recorded while both it and the whole are on; a NULL or empty
   * GROUP is the whole. A group's name is cut to 127 bytes, and RGB is 0xRRGGBB. */
  PROFVIEWER_API void profviewer_set_enabled (int enabled);
  PROFVIEWER_API void profviewer_set_group_enabled (const char *group, int enabled);
  PROFVIEWER_API void profviewer_set_group_color (const char *group, uint32_t rgb);

  /* What the macros call. Strings are copied. */
  PROFVIEWER_API void profviewer_zone_begin (ProfviewerSite *site);
  PROFVIEWER_API void profviewer_zone_end (void);
  PROFVIEWER_API void profviewer_zone_value (double value);
  PROFVIEWER_API void profviewer_zone_text (const char *text);
  PROFVIEWER_API void profviewer_event (ProfviewerSite *site, uint64_t count);
  PROFVIEWER_API void profviewer_frame (void);
  PROFVIEWER_API void profviewer_counter (ProfviewerSite *site, double value);
  PROFVIEWER_API void profviewer_message (const char *text);
  PROFVIEWER_API void profviewer_set_thread_name (const char *name);

  /* NAME stands in for the name of SITE, which must be given to no other function. */
  PROFVIEWER_API void profviewer_zone_begin_dynamic (ProfviewerSite *site, const char *name);

  /* Names that end in an underscore are for the macros alone. With these, a zone that is off makes
   * no call: it is only counted, so that its end closes no other zone. The count is of the open
   * zones that were left out since the innermost recorded one. The top bits of a site's id are its
   * group's index, and index 0 is the whole. */
#define PV_GROUP_SHIFT_ 22
  PROFVIEWER_API extern uint8_t profviewer_recording_;
  PROFVIEWER_API extern uint8_t profviewer_off_[1 << (32 - PV_GROUP_SHIFT_)];
  PROFVIEWER_API extern __thread uint32_t profviewer_skipped_
      __attribute__ ((tls_model ("initial-exec")));

#define PV_INLINE_ static inline __attribute__ ((always_inline))

  PV_INLINE_ int
  profviewer_is_on_ (const ProfviewerSite *site)
  {
    return __atomic_load_n (&profviewer_recording_, __ATOMIC_ACQUIRE)
           && !__atomic_load_n (&profviewer_off_[0], __ATOMIC_RELAXED)
           && !__atomic_load_n (
               &profviewer_off_[__atomic_load_n (&site->id, __ATOMIC_RELAXED) >> PV_GROUP_SHIFT_],
               __ATOMIC_RELAXED);
  }

  /* Hides that both branches of the callers come to the same sum. Storing a constant is faster,
   * because one zone then does not wait for the count of the one before. */
  PV_INLINE_ uint32_t
  profviewer_hide_ (uint32_t value)
  {
    __asm__ volatile("" : "+r"(value));
    return value;
  }

  PV_INLINE_ void
  profviewer_skip_ (void)
  {
    if (__builtin_expect (profviewer_skipped_ == 0, 1))
      profviewer_skipped_ = 1;
    else
      profviewer_skipped_ = profviewer_hide_ (profviewer_skipped_) + 1;
  }

  PV_INLINE_ void
  profviewer_begin_ (ProfviewerSite *site)
  {
    if (profviewer_is_on_ (site))
      profviewer_zone_begin (site);
    else
      profviewer_skip_ ();
  }

  PV_INLINE_ void
  profviewer_begin_dynamic_ (ProfviewerSite *site, const char *name)
  {
    if (profviewer_is_on_ (site))
      profviewer_zone_begin_dynamic (site, name);
    else
      profviewer_skip_ ();
  }

  PV_INLINE_ void
  profviewer_end_ (void)
  {
    if (__builtin_expect (profviewer_skipped_ == 1, 1))
      profviewer_skipped_ = 0;
    else if (profviewer_skipped_ == 0)
      profviewer_zone_end ();
    else
      profviewer_skipped_ = profviewer_hide_ (profviewer_skipped_) - 1;
  }

  static inline void
  profviewer_scope_end_ (const char *scope __attribute__ ((unused)))
  {
    profviewer_end_ ();
  }

#define PV_JOIN2_(a, b) a##b
#define PV_JOIN_(a, b) PV_JOIN2_ (a, b)

#define PV_FULL_SITE_(variable, group, name, description)                                          \
  static ProfviewerSite variable = {                                                               \
    sizeof (ProfviewerSite), 0, name, __FILE__, __func__, group, description, __LINE__, 0          \
  }

#define PV_SITE_(variable, name) PV_FULL_SITE_ (variable, NULL, name, NULL)

#define PV_SCOPE_(n, begin)                                                                        \
  const char PV_JOIN_ (pv_scope_, n) __attribute__ ((cleanup (profviewer_scope_end_), unused)) =   \
      (begin, '\0')

#define PV_ZONE_(group, name, description, n)                                                      \
  PV_FULL_SITE_ (PV_JOIN_ (pv_site_, n), group, name, description);                                \
  PV_SCOPE_ (n, profviewer_begin_ (&PV_JOIN_ (pv_site_, n)))

#define PV_ZONE_DYNAMIC_(name, n)                                                                  \
  PV_SITE_ (PV_JOIN_ (pv_site_, n), "");                                                           \
  PV_SCOPE_ (n, profviewer_begin_dynamic_ (&PV_JOIN_ (pv_site_, n), name))

/* A zone that lasts until the end of the enclosing block. Groups, descriptions and the names of
 * zones, counters and events are constant strings. */
#define PV_ZONE(name) PV_ZONE_ (NULL, name, NULL, __COUNTER__)
#define PV_ZONE_IN(group, name) PV_ZONE_ (group, name, NULL, __COUNTER__)
#define PV_ZONE_DESCRIBED(group, name, description) PV_ZONE_ (group, name, description, __COUNTER__)

/* The same with a name made at run time, which is copied; see PROFVIEWER_MAX_NAMES. */
#define PV_ZONE_DYNAMIC(name) PV_ZONE_DYNAMIC_ (name, __COUNTER__)

#define PV_ZONE_BEGIN(name)                                                                        \
  do                                                                                               \
    {                                                                                              \
      PV_SITE_ (pv_site_, name);                                                                   \
      profviewer_begin_ (&pv_site_);                                                               \
    }                                                                                              \
  while (0)

#define PV_ZONE_END() profviewer_end_ ()

/* Attached to the innermost open zone, or to nothing if that zone is not recorded. */
#define PV_ZONE_VALUE(number) profviewer_zone_value (PV_TO_DOUBLE_ (number))
#define PV_ZONE_TEXT(text) profviewer_zone_text (text)

/* COUNT events that take no time, under the innermost recorded zone. */
#define PV_EVENT(name, count)                                                                      \
  do                                                                                               \
    {                                                                                              \
      PV_SITE_ (pv_site_, name);                                                                   \
      profviewer_event (&pv_site_, PV_TO_COUNT_ (count));                                          \
    }                                                                                              \
  while (0)

#define PV_COUNTER(name, value)                                                                    \
  do                                                                                               \
    {                                                                                              \
      PV_SITE_ (pv_site_, name);                                                                   \
      profviewer_counter (&pv_site_, PV_TO_DOUBLE_ (value));                                       \
    }                                                                                              \
  while (0)

/* The boundary between two frames. */
#define PV_FRAME() profviewer_frame ()
#define PV_MESSAGE(text) profviewer_message (text)
#define PV_THREAD_NAME(name) profviewer_set_thread_name (name)

#else

static inline __attribute__ ((always_inline)) int
profviewer_start (const ProfviewerOptions *options __attribute__ ((unused)))
{
  return 0;
}

static inline __attribute__ ((always_inline)) void
profviewer_stop (void)
{
}

static inline __attribute__ ((always_inline)) int
profviewer_get_port (void)
{
  return 0;
}

static inline __attribute__ ((always_inline)) int
profviewer_capture_frame (const char *path __attribute__ ((unused)))
{
  return 0;
}

static inline __attribute__ ((always_inline)) int
profviewer_capture_begin (const char *path __attribute__ ((unused)))
{
  return 0;
}

static inline __attribute__ ((always_inline)) int
profviewer_capture_end (void)
{
  return 0;
}

static inline __attribute__ ((always_inline)) void
profviewer_set_enabled (int enabled __attribute__ ((unused)))
{
}

static inline __attribute__ ((always_inline)) void
profviewer_set_group_enabled (const char *group __attribute__ ((unused)),
                              int enabled __attribute__ ((unused)))
{
}

static inline __attribute__ ((always_inline)) void
profviewer_set_group_color (const char *group __attribute__ ((unused)),
                            uint32_t rgb __attribute__ ((unused)))
{
}

/* Keeps the argument used, without evaluating it. */
#define PV_IGNORE_(value) ((void) (0 ? (void) (value) : (void) 0))
#define PV_EITHER_(a, b) (0 ? (void) (a) : (void) (b))

#define PV_ZONE(name) PV_IGNORE_ (name)
#define PV_ZONE_IN(group, name) PV_IGNORE_ (PV_EITHER_ (group, name))
#define PV_ZONE_DESCRIBED(group, name, description)                                                \
  PV_ZONE_IN (group, PV_EITHER_ (name, description))
#define PV_ZONE_DYNAMIC(name) PV_IGNORE_ (name)
#define PV_ZONE_VALUE(number) PV_IGNORE_ (PV_TO_DOUBLE_ (number))
#define PV_ZONE_TEXT(text) PV_IGNORE_ (text)
#define PV_EVENT(name, count) PV_IGNORE_ (PV_EITHER_ (name, PV_TO_COUNT_ (count)))
#define PV_ZONE_BEGIN(name) PV_IGNORE_ (name)
#define PV_ZONE_END() ((void) 0)
#define PV_COUNTER(name, value) PV_IGNORE_ ((name)[0] + PV_TO_DOUBLE_ (value))
#define PV_FRAME() ((void) 0)
#define PV_MESSAGE(text) PV_IGNORE_ (text)
#define PV_THREAD_NAME(name) PV_IGNORE_ (name)

#endif

#ifdef __cplusplus
}
#endif
