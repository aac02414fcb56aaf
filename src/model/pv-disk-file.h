/* The bytes under a store. What the disk refuses stays in memory, so nothing is lost. */
#pragma once

#include <gio/gio.h>
#include <stdatomic.h>

typedef struct
{
  int fd;
  char *path;
  char *temporary_path; /* until the file is put in place */
  GError *error;        /* the first failure */
  _Atomic guint64 size;
  _Atomic guint64 size_on_disk;
  GMutex overflow_lock;
  GString *overflow; /* the bytes from size_on_disk on */
} PvDiskFile;

/* Each takes a zeroed file, which needs pv_disk_file_clear() even after a failure. */
void pv_disk_file_init_spool (PvDiskFile *self);
gboolean pv_disk_file_init_for_path (PvDiskFile *self, const char *path, GError **error);
void pv_disk_file_init_for_reading (PvDiskFile *self, int fd);
void pv_disk_file_clear (PvDiskFile *self);

/* Returns where the bytes went. A read may not span two appends. */
guint64 pv_disk_file_append (PvDiskFile *self, gconstpointer data, gsize length);
gboolean pv_disk_file_read (PvDiskFile *self, guint64 offset, gpointer data, gsize length);
void pv_disk_file_sync (PvDiskFile *self);
void pv_disk_file_put_in_place (PvDiskFile *self);
