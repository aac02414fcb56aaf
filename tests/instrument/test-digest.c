/* The encoder's digest must stand for the events that it is made with. */

#include "instrument/pvi-context.h"
#include "instrument/pvi-encoder.h"
#include "instrument/pvi-records.h"

#include <glib.h>

#define THREAD_ID 1
#define RING_WORDS (1 << 18)

static PviThread thread;
static PviEncoder encoder;
static uint64_t ticks = 1000;

static void
push_random_entry (GRand *random)
{
  int choice = g_rand_int_range (random, 0, 41);
  uint64_t site = (uint64_t) g_rand_int_range (random, 1, 20000);

  ticks += g_rand_int (random) >> g_rand_int_range (random, 14, 32);
  if (choice == 40)
    {
      pvi_ring_push (&thread.ring, PVI_ENTRY_OTHER, ticks, &(uint64_t){ PV_WIRE_EVENT_FRAME }, 1);
    }
  else if (choice < 20 && thread.depth < PV_WIRE_MAX_DEPTH)
    {
      pvi_ring_push (&thread.ring, PVI_ENTRY_BEGIN, ticks, &site, 1);
      thread.depth++;
    }
  else if (thread.depth > 0)
    {
      pvi_ring_push (&thread.ring, choice == 20 ? PVI_ENTRY_ABANDON : PVI_ENTRY_END, ticks, NULL,
                     0);
      thread.depth--;
    }
}

/* Folds RECORDS into CONTEXT, and gives their marks, their latest time and what is then open. */
static char *
describe (const PviBuffer *records, PviContext *context)
{
  PvWireReader stream = pv_wire_reader (records->bytes, records->size);
  GString *text = g_string_new (NULL);
  int64_t last_ns = 0;
  PviContext *copy;
  PviBuffer open;

  for (PviRecord record; pvi_scan_record (&stream, &record);)
    {
      PviEvent event = { 0 };

      g_assert_cmpuint (pv_wire_read_varint (&record.payload), ==, THREAD_ID);
      event.time_ns = pvi_scan_time (&record.payload);
      while (pvi_scan_event (&record.payload, &event))
        if (event.tag == PV_WIRE_TAG_OTHER && event.what == PV_WIRE_EVENT_FRAME)
          g_string_append_printf (text, "%" G_GINT64_FORMAT "|", event.time_ns);
      last_ns = MAX (last_ns, event.time_ns);
    }
  g_string_append_printf (text, " until %" G_GINT64_FORMAT " ", last_ns);

  pvi_context_fold (context, records->bytes, records->size);
  copy = pvi_context_dup (context);
  g_assert_true (pvi_buffer_init (&open));
  pvi_context_flush (copy, &open);
  g_assert_cmpint (open.size > 0, ==, thread.depth > 0);
  for (size_t i = 0; i < open.size; i++)
    g_string_append_printf (text, "%02x", open.bytes[i]);
  pvi_buffer_destroy (&open);
  pvi_context_free (copy);
  return g_string_free (text, FALSE);
}

static void
test_stands_for_events (void)
{
  const PviClock clock = { .rate = INT64_C (1) << 32 };
  g_autoptr (GRand) random = g_rand_new_with_seed (8);
  g_autofree uint64_t *words = g_new (uint64_t, RING_WORDS);
  PviContext *contexts[] = { pvi_context_new (), pvi_context_new () };
  PviRunLog runs = { 0 };
  PviBuffer events, digest;

  g_assert_true (pvi_buffer_init (&events) && pvi_buffer_init (&digest)
                 && pvi_buffer_init (&runs.buffer));
  thread.ring.words = words;
  thread.ring.mask = RING_WORDS - 1;
  pvi_encoder_init (&encoder, &thread, THREAD_ID, &runs);
  pvi_write_thread (&events, THREAD_ID, 7, "Main");
  for (gsize i = 0; i < G_N_ELEMENTS (contexts); i++)
    pvi_context_fold (contexts[i], events.bytes, events.size);

  for (int round = 0; round < 200; round++)
    {
      g_autofree char *expected = NULL;
      g_autofree char *found = NULL;

      for (guint32 n = g_rand_int (random) >> g_rand_int_range (random, 16, 32); n > 0; n--)
        push_random_entry (random);
      thread.first_drop_ticks = thread.last_drop_ticks = ++ticks;
      thread.n_dropped = round % 7 == 0;

      pvi_buffer_reset (&events);
      pvi_buffer_reset (&digest);
      pvi_encoder_mark (&encoder);
      pvi_encoder_drain (&encoder, &clock, &events, &digest);
      expected = describe (&events, contexts[0]);
      found = describe (&digest, contexts[1]);
      g_assert_cmpstr (found, ==, expected);
    }

  pvi_context_free (contexts[0]);
  pvi_context_free (contexts[1]);
  pvi_buffer_destroy (&events);
  pvi_buffer_destroy (&digest);
  pvi_buffer_destroy (&runs.buffer);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/digest/stands-for-events", test_stands_for_events);
  return g_test_run ();
}
