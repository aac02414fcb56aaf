/* A program that does what engines do to a library. Its argument names the scenario. */
#include <dlfcn.h>
#include <profviewer.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define REQUIRE(condition) require ((condition), #condition)

static void
require (int holds, const char *condition)
{
  if (holds)
    return;
  fprintf (stderr, "guest: failed: %s\n", condition);
  _exit (1);
}

static void *
run_plugin (const char *path, int times)
{
  void *plugin = dlopen (path, RTLD_NOW);
  void (*run) (void);

  REQUIRE (plugin != NULL);
  run = (void (*) (void)) dlsym (plugin, "plugin_run");
  REQUIRE (run != NULL);
  for (int i = 0; i < times; i++)
    run ();
  return plugin;
}

/* The first is unmapped before its zones are sent, and the second may take its addresses. */
static void
use_plugins (void)
{
  REQUIRE (dlclose (run_plugin ("./libfirst.so", 30)) == 0);
  REQUIRE (dlopen ("./libfirst.so", RTLD_NOW | RTLD_NOLOAD) == NULL);
  run_plugin ("./libsecond.so", 50);
  REQUIRE (dlclose (run_plugin ("./libfirst.so", 4)) == 0);
}

static void
use_fork (void)
{
  for (int i = 0; i < 5; i++)
    {
      int status;
      pid_t child;

      PV_ZONE_BEGIN ("Parent");
      child = fork ();
      PV_ZONE_END ();
      REQUIRE (child >= 0);
      if (child == 0)
        {
          PV_ZONE_BEGIN ("Child");
          PV_FRAME ();
          PV_ZONE_END ();
          REQUIRE (profviewer_get_port () == 0);
#ifdef __SANITIZE_ADDRESS__
          /* The leak check at exit would wait for an allocator lock held across the fork. */
          _exit (0);
#else
          exit (0);
#endif
        }
      REQUIRE (waitpid (child, &status, 0) == child && status == 0);
    }
}

static void *
run_job (void *data)
{
  PV_ZONE ("Job");
  PV_ZONE ("Step");
  return data;
}

static void
use_threads (void)
{
  for (int batch = 0; batch < 300; batch++)
    {
      pthread_t threads[10];

      for (int i = 0; i < 10; i++)
        REQUIRE (pthread_create (&threads[i], NULL, run_job, NULL) == 0);
      for (int i = 0; i < 10; i++)
        pthread_join (threads[i], NULL);
    }
}

static void
exit_without_stop (void)
{
  for (int i = 0; i < 20000; i++)
    {
      PV_ZONE ("Last");
    }
  exit (0);
}

int
main (int argc, char **argv)
{
  REQUIRE (argc == 2);
  REQUIRE (profviewer_start (NULL) == 0);
  if (strcmp (argv[1], "plugins") == 0)
    use_plugins ();
  else if (strcmp (argv[1], "fork") == 0)
    use_fork ();
  else if (strcmp (argv[1], "threads") == 0)
    use_threads ();
  else
    exit_without_stop ();
  profviewer_stop ();
  return 0;
}
