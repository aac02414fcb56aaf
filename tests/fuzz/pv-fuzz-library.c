/* What libprofviewer reads from whoever connects to it. */
#include "fuzz/pv-fuzz-targets.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "instrument/pvi-access.h"
#include "instrument/pvi-client.h"
#include "instrument/pvi-commands.h"
#include "instrument/pvi-http.h"

#define COMMAND "{\"command\":\"switch\",\"enabled\":true,\"group\":\"AI\"}"
#define HOST "Host: 127.0.0.1:1\r\n"
#define UPGRADE                                                                                    \
  "Upgrade: websocket\r\nConnection: keep-alive, Upgrade\r\nSec-WebSocket-Version: 13\r\n"         \
  "Sec-WebSocket-Key: J+qo9AWBlHOjzNj1R+I34g==\r\n"
/* Masked with zeros: the command, a ping and a close. */
#define FRAMES "\x81\xb0\0\0\0\0" COMMAND "\x89\x81\0\0\0\0!\x88\x80\0\0\0\0"
#define ADD_SEED(text) g_ptr_array_add (seeds, g_bytes_new_static (text, sizeof (text) - 1))

enum
{
  MODE_TOKEN = 1 << 0,
  MODE_EXPOSED = 1 << 1,
};

static void
converse (PvFuzzInput input)
{
  char reply[4096];
  PviClient *client;
  int fds[2];

  g_assert_no_errno (socketpair (AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, fds));
  client = pvi_client_new (fds[0]);
  while (input.length > 0 && pvi_client_get_state (client) < PVI_CLIENT_LINGERING)
    {
      g_autoptr (GBytes) piece = pv_fuzz_take_piece (&input);

      if (send (fds[1], g_bytes_get_data (piece, NULL), g_bytes_get_size (piece), MSG_NOSIGNAL) < 0)
        break;
      pvi_client_dispatch (client, POLLIN);
      while (recv (fds[1], reply, sizeof reply, 0) > 0)
        continue;
    }
  close (fds[1]);
  pvi_client_dispatch (client, POLLIN | POLLHUP);
  pvi_client_free (client);
}

gboolean
pv_fuzz_run_http (G_GNUC_UNUSED const PvFuzzTarget *self, PvFuzzInput input)
{
  gsize length = MIN (input.length, PVI_HTTP_MAX_REQUEST_SIZE);
  PviHttpReply reply;
  gboolean is_served;

  pvi_access_set_token (input.mode & MODE_TOKEN ? "secret" : NULL);
  pvi_access_set_exposed (input.mode & MODE_EXPOSED);
  reply = pvi_http_answer ((const char *) input.bytes, length);
  is_served = reply.status == PVI_HTTP_STREAM || reply.status == PVI_HTTP_CAPTURE;

  g_assert_cmpuint (reply.request_size, <=, length);
  g_assert_cmpuint (strnlen (reply.text, sizeof reply.text), <, sizeof reply.text);
  if (is_served && input.mode & MODE_TOKEN)
    g_assert_nonnull (memmem (input.bytes, length, "secret", strlen ("secret")));
  converse (input);
  return is_served;
}

void
pv_fuzz_seed_http (G_GNUC_UNUSED const PvFuzzTarget *self, G_GNUC_UNUSED const GPtrArray *samples,
                   GPtrArray *seeds)
{
  ADD_SEED ("GET /stream HTTP/1.1\r\n" HOST UPGRADE "\r\n" FRAMES);
  ADD_SEED ("GET /json/version HTTP/1.1\r\nHost: [::1]:1\r\nOrigin: http://localhost\r\n\r\n");
  ADD_SEED ("GET /capture?frames=12 HTTP/1.1\r\n" HOST "Authorization: Bearer secret\r\n\r\n");
  ADD_SEED ("POST /version HTTP/1.0\r\nHost: localhost\r\n\r\n");
}

gboolean
pv_fuzz_run_command (G_GNUC_UNUSED const PvFuzzTarget *self, PvFuzzInput input)
{
  PviCommand command;

  if (!pvi_command_parse (&command, input.bytes, input.length))
    return FALSE;

  g_assert_cmpuint (strnlen (command.group, sizeof command.group), <, sizeof command.group);
  pvi_commands_run (input.bytes, input.length);
  return TRUE;
}

void
pv_fuzz_seed_command (G_GNUC_UNUSED const PvFuzzTarget *self,
                      G_GNUC_UNUSED const GPtrArray *samples, GPtrArray *seeds)
{
  ADD_SEED (COMMAND);
  ADD_SEED ("{\"x\": [{\"y\": -1.5e3}, null], \"group\": \"\\ud83d\\ude00\\n\\u00e9\",\n"
            " \"enabled\": false, \"command\": \"switch\"}");
}
