/* The bytes of a file or a pipe, decompressed if they start as gzip does. Every call may block. */
#pragma once

#include <gio/gio.h>

typedef struct PvInput PvInput;

/* "-" is standard input. CANCELLABLE is borrowed, and may be NULL. */
PvInput *pv_input_open (const char *path, GCancellable *cancellable, GError **error);
void pv_input_free (PvInput *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PvInput, pv_input_free)

/* Fills BUFFER, unless the input ends first. Returns the number of bytes, or -1. */
gssize pv_input_read (PvInput *self, guint8 *buffer, gsize size, GError **error);

/* Moves past up to SIZE bytes of pv_input_get_plain_fd(), for a caller that reads them from there.
 * Returns their number and OFFSET. It is 0 if pv_input_read() has to give the next bytes. */
gsize pv_input_pass (PvInput *self, gsize size, goffset *offset);

/* Whether the bytes so far are all from one version of the file, which may have grown. */
gboolean pv_input_check_unchanged (PvInput *self, GError **error);

/* How much has been read, from 0 to 1; negative when the length is unknown. */
double pv_input_get_fraction (const PvInput *self);
/* Whether the compressed data stopped before its end. */
gboolean pv_input_is_cut_off (const PvInput *self);
/* The descriptor, borrowed, if the bytes are exactly those of a regular file; else -1. */
int pv_input_get_plain_fd (const PvInput *self);
