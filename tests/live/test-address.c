#include "live/pv-address.h"

static void
test_forms (void)
{
  static const struct
  {
    const char *text;
    const char *canonical;
    gboolean is_explicit;
    gboolean is_loopback;
  } cases[] = {
    { "devkit", "devkit:19190", FALSE, FALSE },
    { "localhost:80", "localhost:80", TRUE, TRUE },
    { " 10.0.0.7:65535\r\n", "10.0.0.7:65535", TRUE, FALSE },
    { ":9000", "127.0.0.1:9000", TRUE, TRUE },
    { "[::1]:9000", "[::1]:9000", TRUE, TRUE },
    { "[::1]", "[::1]:19190", TRUE, TRUE },
    { "::1", "[::1]:19190", TRUE, TRUE },
    { "http://127.0.0.2:9000/", "127.0.0.2:9000", TRUE, TRUE },
    { "WS://devkit", "devkit:80", TRUE, FALSE },
    { "ws://[::1]:9/a%20b?c=d", "ws://[::1]:9/a%20b?c=d", TRUE, TRUE },
    { "wss://devkit", "wss://devkit:443", TRUE, FALSE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (PvAddress) address = pv_address_parse (cases[i].text, NULL);
      g_autoptr (PvAddress) again = pv_address_parse (cases[i].canonical, NULL);
      g_autofree char *text = pv_address_to_string (address);
      g_autofree char *text_again = pv_address_to_string (again);

      g_assert_cmpstr (text, ==, cases[i].canonical);
      g_assert_cmpstr (text_again, ==, cases[i].canonical);
      g_assert_cmpint (pv_address_is_explicit (cases[i].text), ==, cases[i].is_explicit);
      g_assert_cmpint (pv_address_is_loopback (address), ==, cases[i].is_loopback);
    }
}

static void
test_invalid (void)
{
  static const char *const cases[] = {
    "",        ":",          "a:0",           "a:65536", "a:-1",
    "a:12x",   "[::1",       "a b:1",         "dir/a:1", "ftp://a:1",
    "ws://",   "ws://u@a:1", "ws://a:1/x\ny", "\xff:1",  "ws://a:99999",
    "a:b:c:1",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (pv_address_parse (cases[i], &error));
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT);
      g_assert_false (pv_address_is_explicit (cases[i]));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/address/forms", test_forms);
  g_test_add_func ("/address/invalid", test_invalid);
  return g_test_run ();
}
