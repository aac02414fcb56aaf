/* After a thread's first zone, events allocate nothing, take no lock and make no system call. The
 * linker sends the library's calls through the wrappers here, and seccomp watches the rest. */

#include "instrument/pvi-clock.h"

#include <glib.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <profviewer.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

static __thread volatile int n_calls;

#define WRAP(type, name, parameters, arguments)                                                    \
  type real_##name parameters __asm__("__real_" #name);                                            \
  type wrap_##name parameters __asm__("__wrap_" #name);                                            \
  type wrap_##name parameters                                                                      \
  {                                                                                                \
    n_calls++;                                                                                     \
    return real_##name arguments;                                                                  \
  }

WRAP (void *, malloc, (size_t size), (size))
WRAP (void *, calloc, (size_t n, size_t size), (n, size))
WRAP (void *, realloc, (void *old, size_t size), (old, size))
WRAP (void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size))
WRAP (int, pthread_mutex_lock, (pthread_mutex_t * mutex), (mutex))

/* Any system call of this thread but exit_group then kills the process. */
static void
forbid_system_calls (void)
{
  /* Without the cycle counter, reading the clock may be one. */
  guint32 clock_call = pvi_clock_uses_cycles ? SYS_exit_group : SYS_clock_gettime;
  struct sock_filter rules[] = {
    BPF_STMT (BPF_LD | BPF_W | BPF_ABS, offsetof (struct seccomp_data, nr)),
    BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 2, 0),
    BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, clock_call, 1, 0),
    BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
    BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  struct sock_fprog program = { G_N_ELEMENTS (rules), rules };

  g_assert_no_errno (setrlimit (RLIMIT_CORE, &(struct rlimit){ 0, 0 }));
  g_assert_no_errno (prctl (PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
  g_assert_no_errno (prctl (PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program));
}

/* Each site is new, and the small ring overflows, so the rare paths are taken too. */
static void
make_events (void)
{
  static const char *const names[] = { "One", "Two", "Three" };

  for (int i = 0; i < 50000; i++)
    {
      PV_ZONE ("Step");
      PV_ZONE_IN ("Group", "Grouped");
      PV_ZONE_DYNAMIC (names[i % G_N_ELEMENTS (names)]);
      PV_ZONE_VALUE (i);
      PV_ZONE_TEXT ("Text");
      PV_EVENT ("Event", 1);
      PV_COUNTER ("Index", i);
      PV_MESSAGE ("Hello");
      PV_FRAME ();
    }
  PV_ZONE_END ();
}

static void
make_system_call (void)
{
  syscall (SYS_getppid);
}

static void
allocate (void)
{
  void *volatile block = malloc (1);

  free (block);
}

static void
run_watched (void (*function) (void))
{
  ProfviewerOptions options = PROFVIEWER_OPTIONS_INIT;

  options.listen = "127.0.0.1:0";
  options.ring_bytes = 64 << 10;
  g_assert_cmpint (profviewer_start (&options), ==, 0);
  PV_ZONE_BEGIN ("First");
  PV_ZONE_END ();

  forbid_system_calls ();
  n_calls = 0;
  function ();
  syscall (SYS_exit_group, n_calls > 0);
}

typedef struct
{
  const char *path;
  void (*function) (void);
  gboolean passes;
} Case;

static void
test_case (gconstpointer data)
{
  const Case *self = data;

  if (g_test_subprocess ())
    run_watched (self->function);
  if (prctl (PR_GET_SECCOMP) < 0)
    {
      g_test_skip ("The kernel has no seccomp");
      return;
    }
  g_test_trap_subprocess (NULL, 0, 0);
  g_test_trap_assert_stderr_unmatched ("*assertion failed*");
  g_assert_cmpint (g_test_trap_has_passed (), ==, self->passes);
}

int
main (int argc, char **argv)
{
  static const Case cases[] = {
    { "/zone-path/events", make_events, TRUE },
    { "/zone-path/notices-system-call", make_system_call, FALSE },
    { "/zone-path/notices-allocation", allocate, FALSE },
  };

  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i], test_case);
  return g_test_run ();
}
