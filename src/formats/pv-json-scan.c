#include "formats/pv-json-scan.h"

#include <string.h>

const char *
pv_json_scan_escape (const char *at, PvJsonFault *fault)
{
  if (*at != '\\')
    return pv_json_fail (at, fault);
  if (at[1] != 'u')
    return at[1] != '\0' && strchr ("\"\\/bfnrt", at[1]) ? at + 2 : pv_json_fail (at + 1, fault);

  for (int i = 2; i < 6; i++)
    if (!g_ascii_isxdigit (at[i]))
      return pv_json_fail (at + i, fault);
  return at + 6;
}

const char *
pv_json_scan_exponent (const char *at, PvJsonFault *fault)
{
  const char *first = at + (at[1] == '-' || at[1] == '+' ? 2 : 1);
  gsize n_digits = strspn (first, "0123456789");

  return n_digits > 0 ? first + n_digits : pv_json_fail (first, fault);
}

PvJsonType
pv_json_get_type (char byte)
{
  switch (byte)
    {
    case '{':
      return PV_JSON_OBJECT;
    case '[':
      return PV_JSON_ARRAY;
    case '"':
      return PV_JSON_STRING;
    case 'n':
      return PV_JSON_NULL;
    case 'f':
      return PV_JSON_FALSE;
    case 't':
      return PV_JSON_TRUE;
    default:
      return byte == '-' || g_ascii_isdigit (byte) ? PV_JSON_NUMBER : PV_JSON_ABSENT;
    }
}

const char *
pv_json_scan_key (const char *at, PvJsonValue *key, PvJsonFault *fault)
{
  if (*at != '"')
    return pv_json_fail (at, fault);
  if ((at = pv_json_scan_value_inline (at, 0, key, fault)) == NULL)
    return NULL;

  at = pv_json_skip_space (at);
  return *at == ':' ? at + 1 : pv_json_fail (at, fault);
}

static const char *
scan_word (const char *at, const char *word, PvJsonFault *fault)
{
  for (; *word != '\0'; at++, word++)
    if (*at != *word)
      return pv_json_fail (at, fault);
  return at;
}

static const char *
scan_container (const char *at, guint depth, PvJsonFault *fault)
{
  char closer = *at == '{' ? '}' : ']';
  PvJsonValue ignored;

  if (depth >= PV_JSON_MAX_DEPTH)
    {
      *fault = (PvJsonFault){ .at = at, .too_deep = TRUE };
      return NULL;
    }

  at = pv_json_skip_space (at + 1);
  if (*at == closer)
    return at + 1;

  for (;;)
    {
      if (closer == '}' && (at = pv_json_scan_key (at, &ignored, fault)) == NULL)
        return NULL;
      if ((at = pv_json_scan_value_inline (at, depth + 1, &ignored, fault)) == NULL)
        return NULL;

      at = pv_json_skip_space (at);
      if (*at != ',')
        return *at == closer ? at + 1 : pv_json_fail (at, fault);
      at = pv_json_skip_space (at + 1);
    }
}

const char *
pv_json_scan_value (const char *at, guint depth, PvJsonValue *value, PvJsonFault *fault)
{
  const char *start = pv_json_skip_space (at);
  PvJsonType type = pv_json_get_type (*start);

  switch (type)
    {
    case PV_JSON_STRING:
      return pv_json_scan_value_inline (start, depth, value, fault);
    case PV_JSON_NUMBER:
      return pv_json_scan_number (start, value, fault);
    case PV_JSON_OBJECT:
    case PV_JSON_ARRAY:
      at = scan_container (start, depth, fault);
      break;
    case PV_JSON_NULL:
      at = scan_word (start, "null", fault);
      break;
    case PV_JSON_FALSE:
      at = scan_word (start, "false", fault);
      break;
    case PV_JSON_TRUE:
      at = scan_word (start, "true", fault);
      break;
    default:
      return pv_json_fail (start, fault);
    }

  if (at != NULL)
    *value = (PvJsonValue){ .text = start, .length = at - start, .type = type };
  return at;
}
