#pragma once

#include <glib.h>

/* Faults of a capture's content. Faults of the disk or the network are G_IO_ERRORs. */
#define PV_ERROR (pv_error_quark ())

typedef enum
{
  PV_ERROR_UNKNOWN_FORMAT,
  PV_ERROR_INVALID,
  PV_ERROR_EMPTY,
  PV_ERROR_LIMIT,
  PV_ERROR_VERSION,
  PV_ERROR_NOT_FOUND,
} PvError;

GQuark pv_error_quark (void);
