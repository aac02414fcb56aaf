#include "instrument/pvi-buffer.h"

#include <stdlib.h>

bool
pvi_buffer_init (PviBuffer *self)
{
  *self = (PviBuffer){ .bytes = malloc (2 * PVI_BUFFER_ROOM), .capacity = 2 * PVI_BUFFER_ROOM };
  return self->bytes != NULL;
}

void
pvi_buffer_destroy (PviBuffer *self)
{
  free (self->bytes);
  *self = (PviBuffer){ 0 };
}

void
pvi_buffer_reset (PviBuffer *self)
{
  self->size = 0;
  self->failed = false;
}

uint8_t *
pvi_buffer_reserve (PviBuffer *self)
{
  if (self->capacity - self->size < PVI_BUFFER_ROOM)
    {
      uint8_t *bytes = realloc (self->bytes, self->capacity * 2);

      if (bytes != NULL)
        {
          self->bytes = bytes;
          self->capacity *= 2;
        }
      else
        {
          self->size = 0;
          self->failed = true;
        }
    }
  return self->bytes + self->size;
}

void
pvi_buffer_commit (PviBuffer *self, const uint8_t *end)
{
  self->size = (size_t) (end - self->bytes);
}
