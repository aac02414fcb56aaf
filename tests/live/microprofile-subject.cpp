/* A program of known structure that embeds microprofile. Each frame has one Update, which holds
 * three Steps, and one Render. It answers each byte of its input with its port once
 * some more frames have run, and ends with its input. SIGPIPE keeps its deadly default. */
#include <microprofile.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>

namespace
{
constexpr int steps_per_frame = 3;
constexpr int frames_before_answer = 40;

void
update ()
{
  MICROPROFILE_SCOPEI ("Game", "Update", 0);

  for (int i = 0; i < steps_per_frame; i++)
    {
      MICROPROFILE_SCOPEI ("Game", "Step", 0);
      usleep (100);
    }
}

void
render ()
{
  MICROPROFILE_SCOPEI ("Graphics", "Render", 0);
  usleep (4000);
}

void
run_frame ()
{
  update ();
  render ();
  MicroProfileFlip (nullptr);
}

bool
answer ()
{
  for (int i = 0; i < frames_before_answer; i++)
    run_frame ();
  return dprintf (STDOUT_FILENO, "port %u\n", MicroProfileWebServerPort ()) > 0;
}

bool
serve_input ()
{
  pollfd input = { STDIN_FILENO, POLLIN, 0 };
  char byte = 0;

  return poll (&input, 1, 0) <= 0 || (read (STDIN_FILENO, &byte, 1) == 1 && answer ());
}
}

int
main (int argc, char **argv)
{
  /* An ignored signal is inherited, and GIO ignores this one. */
  if (std::signal (SIGPIPE, SIG_DFL) == SIG_ERR)
    return 1;

  MicroProfileOnThreadCreate ("Main");
  if (argc < 2 || std::strcmp (argv[1], "--groups-off") != 0)
    MicroProfileSetEnableAllGroups (1);

  while (serve_input ())
    run_frame ();

  /* The library's threads are still running, so no destructor may. */
  _exit (0);
}
