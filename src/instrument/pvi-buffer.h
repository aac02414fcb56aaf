#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Growing bytes. When memory runs out they are forgotten and `failed` is set, but writing can go
 * on, so that only whoever sends them has to check. */
typedef struct
{
  uint8_t *bytes;
  size_t size;
  size_t capacity;
  bool failed;
} PviBuffer;

/* The most that one reservation gives. */
#define PVI_BUFFER_ROOM ((size_t) 64 * 1024)

bool pvi_buffer_init (PviBuffer *self);
void pvi_buffer_destroy (PviBuffer *self);
void pvi_buffer_reset (PviBuffer *self);

/* Gives PVI_BUFFER_ROOM bytes to write in; committing keeps those before END. */
uint8_t *pvi_buffer_reserve (PviBuffer *self);
void pvi_buffer_commit (PviBuffer *self, const uint8_t *end);
