#include "pv-producer.h"

#include "pv-bench.h"

static guint64
read_figure (PvProducer *self, const char *key)
{
  g_autofree char *line = g_data_input_stream_read_line (self->output, NULL, NULL, NULL);

  if (line == NULL || !g_str_has_prefix (line, key))
    g_error ("make-zones did not tell its %s", key);
  return g_ascii_strtoull (line + strlen (key), NULL, 10);
}

PvProducer *
pv_producer_start (guint64 zones_per_s, guint seconds)
{
  g_autofree char *program = pv_bench_dup_program_path ("make-zones");
  g_autofree char *rate = g_strdup_printf ("--rate=%" G_GUINT64_FORMAT, zones_per_s);
  g_autofree char *length = g_strdup_printf ("--seconds=%u", seconds);
  g_autoptr (GError) error = NULL;
  PvProducer *self = g_new0 (PvProducer, 1);

  self->process =
      g_subprocess_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, &error,
                        program, rate, length, NULL);
  g_assert_no_error (error);
  self->output = g_data_input_stream_new (g_subprocess_get_stdout_pipe (self->process));
  self->address = g_strdup_printf ("127.0.0.1:%u", (guint) read_figure (self, "port"));
  return self;
}

void
pv_producer_finish (PvProducer *self)
{
  self->n_zones = read_figure (self, "zones");
  self->n_frames = read_figure (self, "frames");
  if (!g_subprocess_wait_check (self->process, NULL, NULL))
    g_error ("make-zones failed");
}

gboolean
pv_producer_matches (const PvProducer *self, const PvSnapshot *snapshot)
{
  return pv_snapshot_count_zones (snapshot) == self->n_zones
         && pv_snapshot_get_n_frames (snapshot) == self->n_frames
         && pv_snapshot_count_dropped (snapshot) == 0;
}

void
pv_producer_free (PvProducer *self)
{
  g_object_unref (self->output);
  g_object_unref (self->process);
  g_free (self->address);
  g_free (self);
}
