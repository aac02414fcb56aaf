#include "instrument/pvi-switches.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* 1,024 records. The usual 8 MiB of locked memory holds about 250 such rings. */
#define DATA_SIZE ((size_t) 32 * 1024)

struct PviSwitches
{
  struct perf_event_mmap_page page;
};

typedef struct
{
  struct perf_event_header header;
  uint32_t pid, tid;
  uint64_t time_ns;
  uint32_t core, reserved;
} SwitchRecord;

static size_t
get_mapping_size (void)
{
  size_t page_size = (size_t) sysconf (_SC_PAGESIZE);

  return page_size + (page_size > DATA_SIZE ? page_size : DATA_SIZE);
}

static PvWireRefusal
classify_open_error (int error)
{
  if (error == EACCES || error == EPERM)
    return PV_WIRE_REFUSAL_PERMISSION;
  if (error == ENOSYS || error == ENOENT || error == EINVAL || error == EOPNOTSUPP)
    return PV_WIRE_REFUSAL_UNSUPPORTED;
  return PV_WIRE_REFUSAL_OTHER;
}

PviSwitches *
pvi_switches_new (PviRefusal *refusal)
{
  struct perf_event_attr attr = {
    .type = PERF_TYPE_SOFTWARE,
    .size = sizeof attr,
    .config = PERF_COUNT_SW_DUMMY,
    .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU,
    .sample_id_all = 1,
    .context_switch = 1,
    .exclude_kernel = 1,
    .exclude_hv = 1,
    .use_clockid = 1,
    .clockid = CLOCK_MONOTONIC,
  };
  int fd = (int) syscall (SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
  void *memory;

  if (fd < 0)
    {
      *refusal = (PviRefusal){ classify_open_error (errno), errno };
      return NULL;
    }

  memory = mmap (NULL, get_mapping_size (), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (memory == MAP_FAILED)
    *refusal = (PviRefusal){ errno == EPERM ? PV_WIRE_REFUSAL_LOCKED_MEMORY : PV_WIRE_REFUSAL_OTHER,
                             errno };
  else
    *refusal = (PviRefusal){ PV_WIRE_REFUSAL_NONE, 0 };

  /* The mapping keeps the event alive, so a thread costs the program no descriptor. */
  close (fd);
  return memory != MAP_FAILED ? memory : NULL;
}

void
pvi_switches_free (PviSwitches *self)
{
  if (self != NULL)
    munmap (self, get_mapping_size ());
}

/* Records are whole words, and may wrap round the end of the ring. */
static SwitchRecord
copy_record (const PviSwitches *self, uint64_t position)
{
  const uint8_t *data = (const uint8_t *) self + self->page.data_offset;
  SwitchRecord record;

  for (size_t i = 0; i < sizeof record; i += 8)
    memcpy ((uint8_t *) &record + i, data + ((position + i) & (self->page.data_size - 1)), 8);
  return record;
}

static PviSwitchKind
classify_switch (uint16_t misc)
{
  if (!(misc & PERF_RECORD_MISC_SWITCH_OUT))
    return PVI_SWITCH_IN;
  return misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? PVI_SWITCH_PREEMPTED : PVI_SWITCH_WAITING;
}

void
pvi_switches_read (PviSwitches *self, PviSwitchFunc func, void *data)
{
  static const PviSwitch lost = { .kind = PVI_SWITCH_LOST };
  uint64_t head = __atomic_load_n (&self->page.data_head, __ATOMIC_ACQUIRE);
  uint64_t tail = self->page.data_tail;
  bool full = head - tail + 2 * sizeof (SwitchRecord) >= self->page.data_size;

  while (tail < head)
    {
      SwitchRecord record = copy_record (self, tail);

      if (record.header.type == PERF_RECORD_SWITCH)
        func (&(PviSwitch){ classify_switch (record.header.misc), record.core,
                            (int64_t) record.time_ns },
              data);
      else if (record.header.type == PERF_RECORD_LOST)
        func (&lost, data);
      tail += record.header.size;
    }
  __atomic_store_n (&self->page.data_tail, head, __ATOMIC_RELEASE);

  /* The kernel reports a loss only with its next record, which may be long in coming. */
  if (full)
    func (&lost, data);
}
