#include "instrument/pvi-sockets.h"

#include "instrument/pvi-sink.h"

#include <stdatomic.h>
#include <unistd.h>

/* The clients, one that is being turned away, the listener, the announcement, and files. */
#define N_SLOTS (PVI_MAX_CLIENTS + 3 + PVI_MAX_SINKS)

/* Each holds a descriptor plus one, so that zero is free. */
static atomic_int slots[N_SLOTS];

static void
replace_slot (int from, int to)
{
  for (int i = 0; i < N_SLOTS; i++)
    if (atomic_compare_exchange_strong (&slots[i], &(int){ from }, to))
      return;
}

int
pvi_sockets_add (int fd)
{
  if (fd >= 0)
    replace_slot (0, fd + 1);
  return fd;
}

void
pvi_sockets_close (int fd)
{
  replace_slot (fd + 1, 0);
  close (fd);
}

void
pvi_sockets_close_all (void)
{
  for (int i = 0; i < N_SLOTS; i++)
    {
      int slot = atomic_exchange (&slots[i], 0);

      if (slot != 0)
        close (slot - 1);
    }
}
