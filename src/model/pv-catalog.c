#include "model/pv-catalog.h"

#include <string.h>

/* How many rows a damaged block may have held, or a bad id may ask for. */
#define MAX_BLANK_ROWS 65536
/* What a track or thread takes in memory besides its row. */
#define OWNER_BYTES 512

typedef enum
{
  FIELD_END,
  FIELD_STRING,
  FIELD_UINT32,
  FIELD_INT64,
  FIELD_TIME,        /* stored as the difference from the row before */
  FIELD_ID,          /* a row of another table */
  FIELD_OPTIONAL_ID, /* or PV_NONE */
} FieldType;

typedef struct
{
  FieldType type;
  guint32 offset;
  PvTableId target;
} Field;

typedef struct
{
  guint32 row_size;
  Field fields[8]; /* in the order of the file: add at the end */
} Layout;

#define FIELD(Row, member, type)                                                                   \
  {                                                                                                \
    FIELD_##type, offsetof (Row, member), 0                                                        \
  }
#define LINK(Row, member, type, table)                                                             \
  {                                                                                                \
    FIELD_##type, offsetof (Row, member), PV_TABLE_##table                                         \
  }

static const Layout layouts[PV_N_TABLES] = {
  [PV_TABLE_EXTENT] = { sizeof (PvExtent),
                        { FIELD (PvExtent, range.start_ns, TIME),
                          FIELD (PvExtent, range.end_ns, TIME),
                          FIELD (PvExtent, last_frame_end_ns, TIME),
                          LINK (PvExtent, frame_thread, OPTIONAL_ID, THREADS) } },
  [PV_TABLE_SITES] = { sizeof (PvSite),
                       { FIELD (PvSite, name, STRING), FIELD (PvSite, group, STRING),
                         FIELD (PvSite, detail, STRING), FIELD (PvSite, file, STRING),
                         FIELD (PvSite, line, UINT32), FIELD (PvSite, color, UINT32),
                         FIELD (PvSite, description, STRING) } },
  [PV_TABLE_PROCESSES] = { sizeof (PvProcess),
                           { FIELD (PvProcess, source_id, STRING), FIELD (PvProcess, name, STRING),
                             FIELD (PvProcess, sort_index, INT64) } },
  [PV_TABLE_THREADS] = { sizeof (PvThread),
                         { FIELD (PvThread, source_id, STRING), FIELD (PvThread, name, STRING),
                           FIELD (PvThread, system_id, INT64), FIELD (PvThread, sort_index, INT64),
                           LINK (PvThread, process, ID, PROCESSES),
                           FIELD (PvThread, folded, UINT32) } },
  [PV_TABLE_SYSTEM_IDS] = { sizeof (PvSystemId),
                            { FIELD (PvSystemId, system_id, INT64),
                              LINK (PvSystemId, thread, ID, THREADS) } },
  [PV_TABLE_TRACKS] = { sizeof (PvTrack),
                        { FIELD (PvTrack, kind, UINT32), FIELD (PvTrack, owner, UINT32),
                          FIELD (PvTrack, index, UINT32) } },
  [PV_TABLE_FRAME_STARTS] = { sizeof (gint64), { { FIELD_TIME, 0, 0 } } },
  [PV_TABLE_GAPS] = { sizeof (PvGap),
                      { FIELD (PvGap, range.start_ns, TIME), FIELD (PvGap, range.end_ns, TIME),
                        FIELD (PvGap, n_events, INT64), LINK (PvGap, thread, OPTIONAL_ID, THREADS),
                        FIELD (PvGap, kind, UINT32) } },
  [PV_TABLE_FLOWS] = { sizeof (PvFlow),
                       { FIELD (PvFlow, from_ns, TIME), FIELD (PvFlow, to_ns, TIME),
                         LINK (PvFlow, from_thread, ID, THREADS),
                         LINK (PvFlow, to_thread, ID, THREADS), LINK (PvFlow, site, ID, SITES),
                         FIELD (PvFlow, to_next_zone, UINT32) } },
  [PV_TABLE_AGGREGATES] = { sizeof (PvAggregate),
                            { FIELD (PvAggregate, calls, INT64), FIELD (PvAggregate, total, INT64),
                              LINK (PvAggregate, thread, ID, THREADS),
                              FIELD (PvAggregate, parent, UINT32),
                              LINK (PvAggregate, site, ID, SITES) } },
  [PV_TABLE_PROPERTIES] = { sizeof (PvProperty),
                            { FIELD (PvProperty, key, STRING),
                              FIELD (PvProperty, value, STRING) } },
  [PV_TABLE_IRREGULARITIES] = { sizeof (guint64), { { FIELD_INT64, 0, 0 } } },
};

void
pv_catalog_init (PvCatalog *self)
{
  self->strings = pv_strings_new (NULL);
  for (PvTableId id = 0; id < PV_N_TABLES; id++)
    pv_table_init (&self->tables[id], layouts[id].row_size);
  pv_table_append (&self->tables[PV_TABLE_EXTENT], &(PvExtent){ .frame_thread = PV_NONE });
  pv_table_set_length (&self->tables[PV_TABLE_IRREGULARITIES], PV_N_IRREGULARITIES);
}

void
pv_catalog_clear (PvCatalog *self)
{
  g_clear_pointer (&self->strings, pv_strings_unref);
  for (PvTableId id = 0; id < PV_N_TABLES; id++)
    pv_table_clear (&self->tables[id]);
}

PvCatalog
pv_catalog_share (PvCatalog *self)
{
  PvCatalog copy = { .strings = pv_strings_ref (self->strings) };

  for (PvTableId id = 0; id < PV_N_TABLES; id++)
    copy.tables[id] = pv_table_share (&self->tables[id]);
  return copy;
}

void
pv_catalog_set_property (PvCatalog *self, const char *key, const char *value)
{
  PvTable *table = &self->tables[PV_TABLE_PROPERTIES];
  PvProperty property = { pv_strings_intern (self->strings, key),
                          pv_strings_intern (self->strings, value) };

  for (guint32 row = 0; row < table->length; row++)
    if (strcmp (pv_table_row (table, PvProperty, row)->key, property.key) == 0)
      {
        *(PvProperty *) pv_table_edit (table, row) = property;
        return;
      }
  pv_table_append (table, &property);
}

void
pv_catalog_count_irregular (PvCatalog *self, PvIrregularity kind, guint64 count)
{
  guint64 *sum = pv_table_edit (&self->tables[PV_TABLE_IRREGULARITIES], kind);

  *sum = pv_add_counts (*sum, count);
}

void
pv_catalog_mark_changed (PvCatalog *self)
{
  for (PvTableId id = 0; id < PV_N_TABLES; id++)
    self->tables[id].n_clean = 0;
}

static void
pack_column (const PvTable *table, const Field *field, GByteArray *bytes)
{
  gint64 previous_ns = 0;

  for (guint32 row = table->n_clean; row < table->length; row++)
    {
      gconstpointer cell = table->rows + (gsize) row * table->row_size + field->offset;

      pv_slabs_pace (row);
      if (field->type == FIELD_STRING)
        pv_pack_text (bytes, *(char *const *) cell, strlen (*(char *const *) cell));
      else if (field->type == FIELD_INT64)
        pv_pack_signed (bytes, *(const gint64 *) cell);
      else if (field->type == FIELD_TIME)
        {
          pv_pack_signed (bytes, *(const gint64 *) cell - previous_ns);
          previous_ns = *(const gint64 *) cell;
        }
      else
        pv_pack_unsigned (bytes, *(const guint32 *) cell);
    }
}

/* Makes the bytes from START on a text, in place: a day's frames are too many to copy. */
static void
prefix_length (GByteArray *bytes, guint start)
{
  g_autoptr (GByteArray) prefix = g_byte_array_new ();
  guint length = bytes->len - start;

  pv_pack_unsigned (prefix, length);
  g_byte_array_set_size (bytes, bytes->len + prefix->len);
  memmove (bytes->data + start + prefix->len, bytes->data + start, length);
  memcpy (bytes->data + start, prefix->data, prefix->len);
}

void
pv_catalog_pack_changes (PvCatalog *self, GByteArray *bytes)
{
  pv_pack_unsigned (bytes, PV_N_TABLES);
  for (PvTableId id = 0; id < PV_N_TABLES; id++)
    {
      PvTable *table = &self->tables[id];
      guint start;

      pv_pack_unsigned (bytes, table->n_clean);
      pv_pack_unsigned (bytes, table->length - table->n_clean);
      start = bytes->len;
      for (const Field *field = layouts[id].fields; field->type != FIELD_END; field++)
        pack_column (table, field, bytes);
      prefix_length (bytes, start);
      table->n_clean = table->length;
    }
}

static const char *
unpack_string (PvCatalog *self, PvUnpacker *in)
{
  PvUnpacker bytes = pv_unpack_text (in);
  g_autofree char *text = g_strndup ((const char *) bytes.at, bytes.end - bytes.at);

  return pv_strings_intern (self->strings, text);
}

static void
unpack_column (PvCatalog *self, PvTable *table, guint32 first, const Field *field, PvUnpacker *in)
{
  gint64 time_ns = 0;

  for (guint32 row = first; row < table->length; row++)
    {
      gpointer cell = (guint8 *) pv_table_edit (table, row) + field->offset;

      if (field->type == FIELD_STRING)
        *(const char **) cell = unpack_string (self, in);
      else if (field->type == FIELD_INT64)
        *(gint64 *) cell = pv_unpack_signed (in);
      else if (field->type == FIELD_TIME)
        {
          time_ns = pv_add_saturated (time_ns, pv_unpack_signed (in));
          *(gint64 *) cell = time_ns = CLAMP (time_ns, -PV_MAX_TIME_NS, PV_MAX_TIME_NS);
        }
      else
        *(guint32 *) cell = pv_unpack_at_most (in, G_MAXUINT32);
    }
}

static guint32
get_max_rows (PvTableId id)
{
  if (id == PV_TABLE_TRACKS)
    return PV_MAX_TRACKS;
  return id == PV_TABLE_THREADS ? PV_MAX_THREADS : G_MAXINT32;
}

/* Makes room for N_ROWS from FIRST on, if they and the blank ones before them are within limits. */
static gboolean
make_rows (PvTable *table, PvTableId id, guint32 first, guint32 n_rows, guint64 *allowance)
{
  guint32 n_kept = MIN (first, table->length);
  guint64 length = (guint64) first + n_rows;
  gboolean has_owners = id == PV_TABLE_TRACKS || id == PV_TABLE_THREADS;
  guint64 cost = (length - n_kept) * table->row_size;

  if (has_owners && length > table->length)
    cost += (length - table->length) * OWNER_BYTES;
  if (first - n_kept > MAX_BLANK_ROWS || length > get_max_rows (id) || cost > *allowance)
    return FALSE;
  *allowance -= cost;
  pv_table_set_length (table, length);
  for (guint32 row = n_kept; id == PV_TABLE_TRACKS && row < first; row++)
    ((PvTrack *) pv_table_edit (table, row))->kind = PV_LOST_TRACK_KIND;
  /* Before any real time, until it is mended. */
  for (guint32 row = n_kept; id == PV_TABLE_FRAME_STARTS && row < first; row++)
    *(gint64 *) pv_table_edit (table, row) = G_MININT64;
  return TRUE;
}

void
pv_catalog_skip_changes (PvUnpacker *in)
{
  for (guint32 left = pv_unpack_at_most (in, G_MAXUINT8); left > 0; left--)
    {
      pv_unpack_unsigned (in);
      pv_unpack_unsigned (in);
      pv_unpack_text (in);
    }
}

void
pv_catalog_unpack_changes (PvCatalog *self, PvUnpacker *in, guint64 *allowance)
{
  guint32 n_tables = pv_unpack_at_most (in, G_MAXUINT8);

  for (guint32 id = 0; id < n_tables && !in->failed; id++)
    {
      guint32 first = pv_unpack_at_most (in, G_MAXINT32);
      guint32 n_rows = pv_unpack_at_most (in, G_MAXINT32);
      PvUnpacker columns = pv_unpack_text (in);
      PvTable *table;

      if (id >= PV_N_TABLES)
        continue;
      table = &self->tables[id];
      in->failed = in->failed || n_rows > columns.end - columns.at
                   || !make_rows (table, id, first, n_rows, allowance);
      if (in->failed)
        return;

      /* An older file has fewer columns, and a newer one has more. */
      for (const Field *field = layouts[id].fields;
           field->type != FIELD_END && columns.at != columns.end; field++)
        unpack_column (self, table, first, field, &columns);
      in->failed |= columns.failed;
    }
}

/* Gives a dangling id a blank row where that is cheap, since its own row may have been lost. */
static void
mend_id (PvCatalog *self, guint32 *id, PvTableId target)
{
  PvTable *table = &self->tables[target];

  if (*id >= table->length && *id >= MAX_BLANK_ROWS)
    *id = 0;
  if (*id >= table->length)
    pv_table_set_length (table, *id + 1);
}

static void
mend_track (PvCatalog *self, PvTrack *track)
{
  switch (track->kind)
    {
    case PV_TRACK_CORE:
      track->owner = MIN (track->owner, PV_MAX_CORES - 1);
      break;
    case PV_TRACK_COUNTER:
      mend_id (self, &track->index, PV_TABLE_SITES);
      G_GNUC_FALLTHROUGH;
    case PV_TRACK_ASYNC:
      mend_id (self, &track->owner, PV_TABLE_PROCESSES);
      break;
    case PV_TRACK_ZONES:
    case PV_TRACK_SCHEDULE:
      mend_id (self, &track->owner, PV_TABLE_THREADS);
      break;
    case PV_TRACK_INSTANTS:
    case PV_TRACK_MESSAGES:
      if (track->owner != PV_NONE)
        mend_id (self, &track->owner, PV_TABLE_THREADS);
      break;
    default:
      /* A kind of a later version, whose spans are not read. */
      *track = (PvTrack){ PV_TRACK_INSTANTS, PV_NONE, PV_NONE };
    }
}

static void
mend_fields (PvCatalog *self, PvTableId id)
{
  const char *empty = pv_strings_intern (self->strings, NULL);

  for (guint32 row = 0; row < self->tables[id].length; row++)
    for (const Field *field = layouts[id].fields; field->type != FIELD_END; field++)
      {
        gpointer cell = (guint8 *) pv_table_edit (&self->tables[id], row) + field->offset;

        if (field->type == FIELD_STRING && *(const char **) cell == NULL)
          *(const char **) cell = empty;
        else if (field->type == FIELD_ID
                 || (field->type == FIELD_OPTIONAL_ID && *(guint32 *) cell != PV_NONE))
          mend_id (self, cell, field->target);
      }
}

static void
mend_times (PvCatalog *self)
{
  PvExtent *extent = pv_table_edit (&self->tables[PV_TABLE_EXTENT], 0);
  PvTable *starts = &self->tables[PV_TABLE_FRAME_STARTS];
  gint64 latest_ns = extent->range.start_ns;

  extent->range.end_ns = MAX (extent->range.start_ns, extent->range.end_ns);
  for (guint32 row = 0; row < starts->length; row++)
    {
      gint64 *start_ns = pv_table_edit (starts, row);

      *start_ns = latest_ns = MAX (*start_ns, latest_ns);
    }
  extent->last_frame_end_ns = MAX (extent->last_frame_end_ns, latest_ns);

  for (guint32 row = 0; row < self->tables[PV_TABLE_GAPS].length; row++)
    {
      PvGap *gap = pv_table_edit (&self->tables[PV_TABLE_GAPS], row);

      gap->range.end_ns = MAX (gap->range.start_ns, gap->range.end_ns);
      if (gap->kind >= PV_N_GAP_KINDS)
        gap->kind = PV_GAP_NOT_RECEIVED;
    }
}

void
pv_catalog_mend (PvCatalog *self)
{
  PvTable *tracks = &self->tables[PV_TABLE_TRACKS];
  PvTable *aggregates = &self->tables[PV_TABLE_AGGREGATES];

  pv_table_set_length (&self->tables[PV_TABLE_EXTENT], 1);
  pv_table_set_length (&self->tables[PV_TABLE_IRREGULARITIES], PV_N_IRREGULARITIES);
  mend_times (self);
  for (guint32 row = 0; row < tracks->length; row++)
    mend_track (self, pv_table_edit (tracks, row));
  for (guint32 row = 0; row < aggregates->length; row++)
    {
      PvAggregate *aggregate = pv_table_edit (aggregates, row);

      aggregate->total = MAX (aggregate->total, 0);
      if (aggregate->parent >= row)
        aggregate->parent = PV_NONE;
    }

  /* Ids lead to earlier tables, but for the extent's, so blank rows get mended in their turn. */
  mend_fields (self, PV_TABLE_EXTENT);
  for (PvTableId id = PV_N_TABLES - 1; id > PV_TABLE_EXTENT; id--)
    mend_fields (self, id);
}
