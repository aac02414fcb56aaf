#include "fuzz/pv-fuzz-targets.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define IMPORTER(name, format)                                                                     \
  {                                                                                                \
    name, pv_fuzz_run_importer, pv_fuzz_seed_importer, format                                      \
  }

static const PvFuzzTarget targets[] = {
  IMPORTER ("blast", "blast"),
  IMPORTER ("ftrace", "ftrace"),
  IMPORTER ("microprofile", "microprofile"),
  IMPORTER ("o3de", "o3de"),
  IMPORTER ("perf-script", "perf-script"),
  IMPORTER ("remotery", "remotery"),
  IMPORTER ("swr", "swr"),
  IMPORTER ("trace-event", "trace-event"),
  { "any-file", pv_fuzz_run_any_file, pv_fuzz_seed_any_file, NULL },
  { "pvcap", pv_fuzz_run_pvcap, pv_fuzz_seed_pvcap, NULL },
  { "pvcap-blocks", pv_fuzz_run_blocks, pv_fuzz_seed_blocks, NULL },
  { "pvstream", pv_fuzz_run_stream, pv_fuzz_seed_importer, "profviewer" },
  { "live-remotery", pv_fuzz_run_remotery, pv_fuzz_seed_remotery, NULL },
  { "live-microprofile", pv_fuzz_run_microprofile, pv_fuzz_seed_microprofile, "microprofile" },
  { "live-devtools", pv_fuzz_run_devtools, pv_fuzz_seed_devtools, NULL },
  { "http", pv_fuzz_run_http, pv_fuzz_seed_http, NULL },
  { "command", pv_fuzz_run_command, pv_fuzz_seed_command, NULL },
};

const PvFuzzTarget *
pv_fuzz_get_target (guint index)
{
  return index < G_N_ELEMENTS (targets) ? &targets[index] : NULL;
}

gboolean
pv_fuzz_run (const PvFuzzTarget *target, const guint8 *bytes, gsize length)
{
  return length >= PV_FUZZ_KNOB_BYTES
         && target->run (target,
                         (PvFuzzInput){ bytes[0], bytes[1], bytes[2], bytes + PV_FUZZ_KNOB_BYTES,
                                        length - PV_FUZZ_KNOB_BYTES });
}

GPtrArray *
pv_fuzz_list_seeds (const PvFuzzTarget *target, const GPtrArray *samples)
{
  GPtrArray *seeds = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);

  target->add_seeds (target, samples, seeds);
  for (guint i = 0; i < seeds->len; i++)
    {
      GByteArray *seed = g_bytes_unref_to_array (seeds->pdata[i]);
      guint8 knobs[PV_FUZZ_KNOB_BYTES] = { i % 2 * 201, 0, i * 37 };

      seeds->pdata[i] =
          g_byte_array_free_to_bytes (g_byte_array_prepend (seed, knobs, sizeof knobs));
    }
  return seeds;
}

static GBytes *
take (PvFuzzInput *input, gsize length, gsize n_skipped)
{
  GBytes *bytes =
      g_bytes_new_take (memcpy (g_malloc (MAX (length, 1)), input->bytes, length), length);

  input->bytes += length + n_skipped;
  input->length -= length + n_skipped;
  return bytes;
}

GBytes *
pv_fuzz_take_piece (PvFuzzInput *input)
{
  gsize length = input->length;

  if (length == 0)
    return NULL;
  if (input->cut > 0)
    length = MIN (length, 1 + (input->bytes[0] * 251 + length) % ((gsize) input->cut * input->cut));
  return take (input, length, 0);
}

GBytes *
pv_fuzz_take_part (PvFuzzInput *input)
{
  gsize size = strlen (PV_FUZZ_SEPARATOR);
  const guint8 *end = memmem (input->bytes, input->length, PV_FUZZ_SEPARATOR, size);

  if (input->length == 0)
    return NULL;
  return end != NULL ? take (input, end - input->bytes, size) : take (input, input->length, 0);
}

void
pv_fuzz_append_part (GByteArray *parts, gconstpointer bytes, gsize length)
{
  g_byte_array_append (parts, bytes, length);
  g_byte_array_append (parts, (const guint8 *) PV_FUZZ_SEPARATOR, strlen (PV_FUZZ_SEPARATOR));
}

int
pv_fuzz_open_bytes (gconstpointer bytes, gsize length)
{
  int fd = memfd_create ("input", MFD_CLOEXEC);

  g_assert_cmpint (pwrite (fd, bytes, length, 0), ==, length);
  return fd;
}

PvBuilder *
pv_fuzz_new_builder (const PvFuzzInput *input)
{
  PvBuilder *builder = pv_builder_new ();

  if (input->mode >= 0xe0)
    pv_builder_set_chunk_size (builder, 4);
  return builder;
}
