/* Where a tab's capture comes from. An origin fills its document once, and tells how that is
 * going. Main thread.
 *
 *   "changed" ()   the status is new
 */
#pragma once

#include "ui/pv-document.h"

typedef enum
{
  PV_ORIGIN_WORKING, /* nothing to show yet */
  PV_ORIGIN_STORED,  /* the capture is complete, and safe in a file */
  PV_ORIGIN_LIVE,
  PV_ORIGIN_ENDED,
  PV_ORIGIN_FAILED,
} PvOriginState;

/* The strings are plain text and never NULL. */
typedef struct
{
  PvOriginState state;
  char *title;    /* the file's or the program's name */
  char *location; /* its folder or address */
  char *heading;  /* what is happening, or what went wrong */
  char *message;
  double fraction;     /* of the work; 0 when unknown */
  gboolean is_waiting; /* for a program that has gone away to start again */
} PvOriginStatus;

#define PV_TYPE_ORIGIN (pv_origin_get_type ())
G_DECLARE_DERIVABLE_TYPE (PvOrigin, pv_origin, PV, ORIGIN, GObject)

struct _PvOriginClass
{
  GObjectClass parent_class;

  void (*stop) (PvOrigin *self);
  PvOrigin *(*repeat) (PvOrigin *self);
  void (*forget) (PvOrigin *self); /* may be NULL */
};

PvDocument *pv_origin_get_document (PvOrigin *self);
const PvOriginStatus *pv_origin_get_status (PvOrigin *self);
/* Cancels, disconnects, or ends the waiting. What has arrived stays. */
void pv_origin_stop (PvOrigin *self);
/* A new origin that tries the same file or program again. */
PvOrigin *pv_origin_repeat (PvOrigin *self);
/* The capture is saved or given up, so no later start offers to recover it. It stays readable. */
void pv_origin_forget (PvOrigin *self);

/* For subclasses. NULL is the empty string. */
void pv_origin_set_names (PvOrigin *self, const char *title, const char *location);
void pv_origin_set_state (PvOrigin *self, PvOriginState state, const char *heading,
                          const char *message);
void pv_origin_set_fraction (PvOrigin *self, double fraction);
void pv_origin_set_waiting (PvOrigin *self, gboolean is_waiting);
