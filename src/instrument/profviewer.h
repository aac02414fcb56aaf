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

#ifdef __cplusplus
#define PV_TO_DOUBLE_(value) static_cast<double> (value)
#else
#define PV_TO_DOUBLE_(value) ((double) (value))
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

  /* These may be called at any moment. A zone that has begun is always ended. */
  PROFVIEWER_API void profviewer_set_enabled (int enabled);
  PROFVIEWER_API void profviewer_set_group_enabled (const char *group, int enabled);

  /* What the macros call. Strings are copied. */
  PROFVIEWER_API void profviewer_zone_begin (ProfviewerSite *site);
  PROFVIEWER_API void profviewer_zone_end (void);
  PROFVIEWER_API void profviewer_frame (void);
  PROFVIEWER_API void profviewer_counter (ProfviewerSite *site, double value);
  PROFVIEWER_API void profviewer_message (const char *text);
  PROFVIEWER_API void profviewer_set_thread_name (const char *name);

  static inline void
  profviewer_scope_end_ (const char *scope __attribute__ ((unused)))
  {
    profviewer_zone_end ();
  }

#define PV_JOIN2_(a, b) a##b
#define PV_JOIN_(a, b) PV_JOIN2_ (a, b)

#define PV_SITE_(variable, name)                                                                   \
  static ProfviewerSite variable = {                                                               \
    sizeof (ProfviewerSite), 0, name, __FILE__, __func__, NULL, NULL, __LINE__, 0                  \
  }

#define PV_ZONE_(name, n)                                                                          \
  PV_SITE_ (PV_JOIN_ (pv_site_, n), name);                                                         \
  const char PV_JOIN_ (pv_scope_, n) __attribute__ ((cleanup (profviewer_scope_end_), unused)) =   \
      (profviewer_zone_begin (&PV_JOIN_ (pv_site_, n)), '\0')

/* A zone that lasts until the end of the enclosing block. The names of zones and counters are
 * constant strings. */
#define PV_ZONE(name) PV_ZONE_ (name, __COUNTER__)

#define PV_ZONE_BEGIN(name)                                                                        \
  do                                                                                               \
    {                                                                                              \
      PV_SITE_ (pv_site_, name);                                                                   \
      profviewer_zone_begin (&pv_site_);                                                           \
    }                                                                                              \
  while (0)

#define PV_ZONE_END() profviewer_zone_end ()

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

/* Keeps the argument used, without evaluating it. */
#define PV_IGNORE_(value) ((void) (0 ? (void) (value) : (void) 0))

#define PV_ZONE(name) PV_IGNORE_ (name)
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
