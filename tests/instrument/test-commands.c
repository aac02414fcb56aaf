#include "instrument/pvi-commands.h"

#include <glib.h>

#define OFF "{\"command\":\"switch\",\"enabled\":false"

static gboolean
parse (PviCommand *command, const char *text)
{
  return pvi_command_parse (command, (const uint8_t *) text, strlen (text));
}

static void
test_accepted (void)
{
  static const struct
  {
    const char *text;
    bool enabled;
    const char *group;
  } cases[] = {
    { OFF "}", false, "" },
    { OFF ",\"group\":null}", false, "" },
    { "\r\n{ \"group\" : \"A b\",\t\"enabled\" : true , \"command\": \"switch\" }", true, "A b" },
    { OFF ",\"group\":\"\\\"\\\\\\/\\n\\u00e9\\u20AC\\ud83d\\ude00é\"}", false, "\"\\/\né€😀é" },
    { OFF ",\"id\":-1.5e3,\"more\":{\"enabled\":true,\"group\":[\"}\",null,[]]}}", false, "" },
  };
  PviCommand command;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_assert_true (parse (&command, cases[i].text));
      g_assert_cmpint (command.enabled, ==, cases[i].enabled);
      g_assert_cmpstr (command.group, ==, cases[i].group);
      for (gsize size = 0; size < strlen (cases[i].text); size++)
        g_assert_false (pvi_command_parse (&command, (const uint8_t *) cases[i].text, size));
    }
}

static void
test_ignored (void)
{
  static const char *const cases[] = {
    "{}",
    "[" OFF "}]",
    "{\"command\":\"switch\"}",
    "{\"command\":\"switches\",\"enabled\":true}",
    "{\"command\":\"switch\",\"enabled\":\"true\"}",
    OFF "} x",
    OFF ",}",
    OFF ",\"group\":7}",
    OFF ",\"group\":\"\\u0000\"}",
    OFF ",\"group\":\"\\ud83d\"}",
    OFF ",\"group\":\"\\x\"}",
    OFF ",\"deep\":[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]}",
  };
  PviCommand command;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_false (parse (&command, cases[i]));
}

static void
test_limits (void)
{
  for (int extra = 0; extra <= 1; extra++)
    {
      g_autofree char *named =
          g_strdup_printf (OFF ",\"group\":\"%*s\"}", PV_WIRE_MAX_STRING_SIZE + extra, "");
      g_autofree char *padded = g_strdup_printf ("%*s", PVI_COMMAND_MAX_SIZE + extra, OFF "}");
      PviCommand command;

      g_assert_cmpint (parse (&command, named), ==, extra == 0);
      g_assert_cmpint (parse (&command, padded), ==, extra == 0);
    }
}

/* GLib's UTF-16 and UTF-8 are the reference. */
static void
test_escapes (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (7);

  for (int i = 0; i < 5000; i++)
    {
      gunichar code = (gunichar) g_rand_int_range (rand, 1, 0x110000 >> (i % 14));
      g_autofree gunichar2 *units = g_ucs4_to_utf16 (&code, 1, NULL, NULL, NULL);
      g_autoptr (GString) text = g_string_new (OFF ",\"group\":\"");
      char expected[7] = "";
      PviCommand command;

      if (units == NULL)
        continue;
      for (gsize j = 0; units[j] != 0; j++)
        g_string_append_printf (text, "\\u%04x", units[j]);
      g_string_append (text, "\"}");
      g_unichar_to_utf8 (code, expected);
      g_assert_true (parse (&command, text->str));
      g_assert_cmpstr (command.group, ==, expected);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/commands/accepted", test_accepted);
  g_test_add_func ("/commands/ignored", test_ignored);
  g_test_add_func ("/commands/limits", test_limits);
  g_test_add_func ("/commands/escapes", test_escapes);
  return g_test_run ();
}
