/* How a PvCallAnswer fills a PvTreeTable. Main thread. */
#pragma once

#include "ui/pages/pv-call-tree-query.h"
#include "ui/widgets/pv-tree-table.h"

typedef struct
{
  PvTreeRow place;
  const char *name;
  guint64 calls;
  double calls_per_frame;
  gint64 total;
  gint64 self;
  gint64 max;
  gint64 per_call;
  double of_thread;
  double of_parent;
} PvCallRow;

/* Its trees are PvCallAnswers. */
extern const PvTreeTableSpec pv_call_rows_spec;

/* Shows the columns that ANSWER has figures for, and its rows. ANSWER is borrowed. */
void pv_call_rows_show (PvTreeTable *table, PvCallAnswer *answer);
