/* The library must not bring a JSON parser into the program, so it reads the little it needs. */

#include "instrument/pvi-commands.h"

#include <stdlib.h>

#define MAX_DEPTH 16
#define MAX_WORD_SIZE 32

/* Every reader takes a cursor in terminated text, and moves it past what it has read. */

static bool
take (const char **cursor, const char *token)
{
  *cursor += strspn (*cursor, " \t\r\n");
  if (strncmp (*cursor, token, strlen (token)) != 0)
    return false;

  *cursor += strlen (token);
  return true;
}

/* Reads \uXXXX. Gives 0, which no name can hold, if it is not there. */
static uint32_t
read_code_unit (const char **cursor)
{
  char digits[5] = "";

  if (strncmp (*cursor, "\\u", 2) != 0 || strspn (*cursor + 2, "0123456789abcdefABCDEF") < 4)
    return 0;

  memcpy (digits, *cursor + 2, 4);
  *cursor += 6;
  return (uint32_t) strtoul (digits, NULL, 16);
}

/* Gives the code point, or 0 for a bad escape. */
static uint32_t
read_escape (const char **cursor)
{
  static const char letters[] = "\"\\/bfnrt";
  static const char meanings[] = "\"\\/\b\f\n\r\t";
  const char *letter = memchr (letters, (*cursor)[1], sizeof letters - 1);
  uint32_t high;
  uint32_t low;

  if (letter != NULL)
    {
      *cursor += 2;
      return (uint8_t) meanings[letter - letters];
    }

  high = read_code_unit (cursor);
  if (high < 0xd800 || high > 0xdfff)
    return high;

  low = read_code_unit (cursor);
  if (high > 0xdbff || low < 0xdc00 || low > 0xdfff)
    return 0;
  return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

/* libc's converters follow the program's locale. */
static size_t
encode_utf8 (uint32_t code, uint8_t bytes[4])
{
  static const uint8_t leads[] = { 0, 0xc0, 0xe0, 0xf0 };
  size_t last = (size_t) (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

  for (size_t i = last; i > 0; i--, code >>= 6)
    bytes[i] = (uint8_t) (0x80 | (code & 0x3f));
  bytes[0] = (uint8_t) (leads[last] | code);
  return last + 1;
}

/* Returns the whole string's length, or -1. OUT gets as much as fits in ROOM, terminated. */
static ptrdiff_t
read_string (const char **cursor, char *out, size_t room)
{
  size_t length = 0;

  if (!take (cursor, "\""))
    return -1;

  out[0] = '\0';
  while (**cursor != '"')
    {
      uint8_t bytes[4] = { (uint8_t) * *cursor };
      size_t size = 1;

      if (bytes[0] == '\\')
        size = encode_utf8 (read_escape (cursor), bytes);
      else if (bytes[0] >= ' ')
        ++*cursor;
      else
        return -1;

      if (bytes[0] == 0)
        return -1;
      if (length + size < room)
        *(char *) mempcpy (out + length, bytes, size) = '\0';
      length += size;
    }

  ++*cursor;
  return (ptrdiff_t) length;
}

static bool
read_key (const char **cursor, char key[MAX_WORD_SIZE])
{
  return read_string (cursor, key, MAX_WORD_SIZE) >= 0 && take (cursor, ":");
}

static bool
skip_scalar (const char **cursor)
{
  char ignored[1];
  size_t size;

  if (take (cursor, "true") || take (cursor, "false") || take (cursor, "null"))
    return true;
  if (**cursor == '"')
    return read_string (cursor, ignored, sizeof ignored) >= 0;

  size = strspn (*cursor, "+-.0123456789eE");
  *cursor += size;
  return size > 0;
}

/* A later viewer may add keys with values of any shape, so only their brackets are counted. */
static bool
skip_value (const char **cursor)
{
  int depth = 0;

  do
    {
      if (take (cursor, "{") || take (cursor, "["))
        depth++;
      else if (depth > 0 && (take (cursor, "}") || take (cursor, "]")))
        depth--;
      else if (!(depth > 0 && (take (cursor, ",") || take (cursor, ":"))) && !skip_scalar (cursor))
        return false;
    }
  while (depth > 0 && depth <= MAX_DEPTH);
  return depth == 0;
}

static bool
read_group (const char **cursor, PviCommand *self)
{
  ptrdiff_t length = read_string (cursor, self->group, sizeof self->group);

  return length >= 0 && (size_t) length < sizeof self->group;
}

static bool
read_members (const char **cursor, PviCommand *self)
{
  char name[MAX_WORD_SIZE] = "";
  bool has_enabled = false;
  bool valid;

  do
    {
      char key[MAX_WORD_SIZE];

      if (!read_key (cursor, key))
        return false;

      if (strcmp (key, "command") == 0)
        valid = read_string (cursor, name, sizeof name) >= 0;
      else if (strcmp (key, "group") == 0)
        valid = take (cursor, "null") || read_group (cursor, self);
      else if (strcmp (key, "enabled") == 0)
        {
          self->enabled = take (cursor, "true");
          valid = has_enabled = self->enabled || take (cursor, "false");
        }
      else
        valid = skip_value (cursor);
    }
  while (valid && take (cursor, ","));
  return valid && has_enabled && strcmp (name, "switch") == 0;
}

bool
pvi_command_parse (PviCommand *self, const uint8_t *text, size_t size)
{
  char copy[PVI_COMMAND_MAX_SIZE + 1];
  const char *cursor = copy;

  if (size == 0 || size > PVI_COMMAND_MAX_SIZE)
    return false;

  memcpy (copy, text, size);
  copy[size] = '\0';
  self->group[0] = '\0';
  return take (&cursor, "{") && read_members (&cursor, self) && take (&cursor, "}")
         && cursor + strspn (cursor, " \t\r\n") == copy + size;
}
