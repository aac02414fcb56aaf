#pragma once

#include <string.h>

/* The length of TEXT, cut to MAX_SIZE bytes without splitting a UTF-8 character. */
static inline size_t
pvi_text_measure (const char *text, size_t max_size)
{
  size_t size = strnlen (text, max_size);

  if (size == max_size)
    while (size > 0 && (text[size] & 0xc0) == 0x80)
      size--;
  return size;
}

/* Copies as much as fits in a buffer of SIZE bytes. NULL counts as empty. */
static inline void
pvi_text_copy (char *to, size_t size, const char *text)
{
  if (text != NULL)
    to = mempcpy (to, text, pvi_text_measure (text, size - 1));
  *to = '\0';
}
