/* What every JSON report needs beside json-glib's builder. */
#pragma once

#include <json-glib/json-glib.h>

void pv_json_add_integer (JsonBuilder *builder, const char *key, gint64 value);
/* json-glib's integers are signed, so a greater count stops at the largest. */
void pv_json_add_count (JsonBuilder *builder, const char *key, guint64 count);
void pv_json_add_string (JsonBuilder *builder, const char *key, const char *value);
void pv_json_begin_object (JsonBuilder *builder, const char *key);

/* The finished document, indented and ending with a newline. No control character is left raw. */
char *pv_json_dup_document (JsonBuilder *builder);
