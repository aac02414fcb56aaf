#include "instrument/pvi-access.h"
#include "instrument/pvi-http.h"
#include "instrument/pvi-listener.h"

#include <errno.h>
#include <glib.h>

#define VERSION "GET /json/version HTTP/1.1\r\n"
#define STREAM                                                                                     \
  "GET /stream HTTP/1.1\r\nhost: [::1]:1\r\nupgrade: WebSocket\r\nsec-websocket-version: 13\r\n"
#define HOST "Host: localhost\r\n"
#define KEY "Sec-WebSocket-Key:dGhlIHNhbXBsZSBub25jZQ==\r\n"

static void
test_requests (void)
{
  static const struct
  {
    const char *request;
    int status;
  } cases[] = {
    { VERSION "Host: 127.0.0.1:19190\r\nSec-WebSocket-Version: 13\r\n" KEY "\r\n", 200 },
    { "GET /json/version?a HTTP/1.0\nHost: localhost\n\n", 200 },
    { STREAM KEY "Origin: http://[::1]:1\r\n\r\n", 101 },
    { STREAM KEY "Origin: http://example.org\r\n\r\n", 403 },
    { STREAM "\r\n", 400 },
    { VERSION "Host: 127.0.0.1.example.org\r\n\r\n", 403 },
    { VERSION "Host: [\r\n\r\n", 403 },
    { VERSION "Host: a\r\nHost: localhost\r\n\r\n", 400 },
    { VERSION "\r\n", 400 },
    { "\r\n\r\n", 400 },
    { "GET /stream HTTP/1.1\r\nHost: localhost\r\n\r\n", 426 },
    { "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n", 404 },
    { "PUT /stream HTTP/1.1\r\nHost: localhost\r\n\r\n", 405 },
  };
  g_autofree char *huge = g_strnfill (PVI_HTTP_MAX_REQUEST_SIZE, 'a');

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      gsize size = strlen (cases[i].request);

      g_assert_cmpint (pvi_http_answer (cases[i].request, size).status, ==, cases[i].status);
      while (size-- > 0)
        g_assert_cmpint (pvi_http_answer (cases[i].request, size).status, ==, PVI_HTTP_INCOMPLETE);
    }
  g_assert_cmpint (pvi_http_answer (huge, strlen (huge)).status, ==, 431);
}

/* The example of RFC 6455. */
static void
test_accept (void)
{
  static const char request[] = STREAM KEY "\r\nextra";
  PviHttpReply reply = pvi_http_answer (request, sizeof request - 1);

  g_assert_nonnull (strstr (reply.text, "Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n"));
  g_assert_cmpstr (request + reply.request_size, ==, "extra");
}

static void
test_addresses (void)
{
  static const char *const good[] = { ":80", "localhost:80", "127.0.0.2:80", "[::1]:80" };
  static const char *const bad[] = { "", "80", ":", ":-1", ":65536", ":8x", "[:80", "name:80" };
  PviAddress address;

  for (gsize i = 0; i < G_N_ELEMENTS (good); i++)
    {
      g_assert_cmpint (pvi_address_parse (&address, good[i]), ==, 0);
      g_assert_cmpint (pvi_address_get_port (&address), ==, 80);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (bad); i++)
    g_assert_cmpint (pvi_address_parse (&address, bad[i]), ==, -EINVAL);
}

static PviHttpReply
ask (const char *target, const char *headers)
{
  g_autofree char *request = g_strdup_printf ("GET %s HTTP/1.1\r\n%s\r\n", target, headers);

  return pvi_http_answer (request, strlen (request));
}

static void
test_capture (void)
{
  static const char *const bad[] = {
    "/capture?frames",    "/capture?frames=",   "/capture?frames=0",
    "/capture?frames=-1", "/capture?frames=1x",
  };

  g_assert_cmpint (ask ("/capture", HOST).status, ==, PVI_HTTP_CAPTURE);
  g_assert_cmpuint (ask ("/capture", HOST).n_frames, ==, PVI_HTTP_ALL_FRAMES);
  g_assert_cmpuint (ask ("/capture?a=1&frames=12&b", HOST).n_frames, ==, 12);
  g_assert_cmpuint (ask ("/capture?frames=4294967297", HOST).n_frames, ==, PVI_HTTP_ALL_FRAMES);
  for (gsize i = 0; i < G_N_ELEMENTS (bad); i++)
    g_assert_cmpint (ask (bad[i], HOST).status, ==, 400);
}

static void
test_token (void)
{
  static const char *const wrong[] = {
    HOST,
    HOST "Authorization:\r\n",
    HOST "Authorization: Bearer \r\n",
    HOST "Authorization: Bearer sesam\r\n",
    HOST "Authorization: Bearer sesames\r\n",
    HOST "Authorization: Bearer Sesame\r\n",
    HOST "Authorization: Digest sesame\r\n",
  };

  g_assert_cmpint (pvi_access_set_token ("two words"), ==, -EINVAL);
  g_assert_cmpint (pvi_access_set_token ("sesame"), ==, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (wrong); i++)
    {
      g_assert_cmpint (ask ("/stream", wrong[i]).status, ==, 401);
      g_assert_cmpint (ask ("/capture", wrong[i]).status, ==, 401);
    }
  g_assert_cmpint (ask ("/capture", HOST "authorization: bearer  sesame\r\n").status, ==,
                   PVI_HTTP_CAPTURE);

  g_assert_cmpint (pvi_access_set_token (""), ==, 0);
  g_assert_cmpint (ask ("/capture", HOST).status, ==, PVI_HTTP_CAPTURE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/endpoint/requests", test_requests);
  g_test_add_func ("/endpoint/accept", test_accept);
  g_test_add_func ("/endpoint/addresses", test_addresses);
  g_test_add_func ("/endpoint/capture", test_capture);
  g_test_add_func ("/endpoint/token", test_token);
  return g_test_run ();
}
