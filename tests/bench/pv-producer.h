/* Runs make-zones. Any failure ends the program. */
#pragma once

#include <gio/gio.h>

#include "model/pv-snapshot.h"

typedef struct
{
  GSubprocess *process;
  GDataInputStream *output;
  char *address;

  /* Known once it has finished. */
  guint64 n_zones;
  guint64 n_frames;
} PvProducer;

/* Returns when it is waiting for a viewer. */
PvProducer *pv_producer_start (guint64 zones_per_s, guint seconds);
/* Waits for its end. */
void pv_producer_finish (PvProducer *self);
/* Whether SNAPSHOT has exactly its zones and frames. */
gboolean pv_producer_matches (const PvProducer *self, const PvSnapshot *snapshot);
void pv_producer_free (PvProducer *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PvProducer, pv_producer_free)
