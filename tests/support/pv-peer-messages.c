#include "support/pv-peer-messages.h"

#include <string.h>

#include "support/pv-stream-writer.h"

#define FRAMES_PER_MESSAGE 10
#define REMOTERY_TREE_BYTES 80
#define FILLER_BYTES 60000
#define LENGTH_IN_2_BYTES 126

static GByteArray *
take_text (char *text)
{
  return g_byte_array_new_take ((guint8 *) text, strlen (text));
}

static void
put_words (GByteArray *message, const guint32 *words, gsize count)
{
  for (gsize i = 0; i < count; i++)
    g_byte_array_append (message, (const guint8 *) &(guint32){ GUINT32_TO_LE (words[i]) }, 4);
}

/* One root of the thread "Main". */
static GByteArray *
new_remotery_tree (double start_us)
{
  GByteArray *message = take_text (g_strdup ("SMPL"));
  const double times_us[] = { start_us, 500, 500, 0 };

  put_words (message, (const guint32[]){ REMOTERY_TREE_BYTES, 4 }, 2);
  g_byte_array_append (message, (const guint8 *) "Main", 4);
  put_words (message, (const guint32[]){ 1, 0, 7, 0, 0 }, 5);
  g_byte_array_append (message, (const guint8 *) times_us, sizeof times_us);
  put_words (message, (const guint32[]){ 1, 0, 0 }, 3);
  return message;
}

static GByteArray *
new_microprofile_page (const char *name)
{
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "data", "microprofile", name, NULL);
  char *page = NULL;

  g_assert_true (g_file_get_contents (path, &page, NULL, NULL));
  return take_text (page);
}

static GByteArray *
new_devtools_events (guint time_us)
{
  return take_text (g_strdup_printf (
      "{\"method\":\"Tracing.dataCollected\",\"params\":{\"value\":["
      "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":%u,\"dur\":9,\"name\":\"Work\"}]}}",
      time_us));
}

GByteArray *
pv_peer_new_message (PvPeer peer, gboolean is_first, gboolean is_later)
{
  guint first_frame = is_later ? FRAMES_PER_MESSAGE : 0;
  GByteArray *stream;

  if (peer == PV_PEER_REMOTERY)
    return new_remotery_tree (is_later ? 2000 : 1000);
  if (peer == PV_PEER_MICROPROFILE)
    return new_microprofile_page (is_later ? "4.0-next.txt" : "4.0.txt");
  if (peer == PV_PEER_DEVTOOLS)
    return new_devtools_events (is_later ? 2000 : 1000);

  stream = is_first ? pv_stream_new () : g_byte_array_new ();
  pv_stream_put_frames (stream, first_frame, first_frame + FRAMES_PER_MESSAGE);
  return stream;
}

GByteArray *
pv_peer_new_filler (PvPeer peer, gboolean is_tiny)
{
  GByteArray *filler;

  if (peer == PV_PEER_MICROPROFILE)
    return take_text (g_strnfill (is_tiny ? 1 : FILLER_BYTES, '\n'));
  if (peer == PV_PEER_DOWNLOAD && !is_tiny)
    return take_text (g_strnfill (FILLER_BYTES, '\xff'));

  if (!is_tiny)
    {
      filler = take_text (g_strnfill (4 + FILLER_BYTES, ' '));
      memcpy (filler->data,
              (const guint8[]){ 0, LENGTH_IN_2_BYTES, FILLER_BYTES >> 8, FILLER_BYTES & 0xff }, 4);
      return filler;
    }

  /* An empty fragment is two zeros. */
  filler = g_byte_array_new ();
  while (filler->len < FILLER_BYTES)
    if (peer == PV_PEER_DOWNLOAD)
      pv_stream_put_record (filler, PV_WIRE_RECORD_WATERMARK, "n", FRAMES_PER_MESSAGE * 1000);
    else
      g_byte_array_append (filler, (const guint8[]){ 0, 0 }, 2);
  return filler;
}
