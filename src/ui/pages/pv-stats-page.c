#include "ui/pages/pv-stats-page.h"

#include <glib/gi18n.h>

#include "analysis/pv-stats.h"
#include "analysis/pv-sums.h"
#include "ui/pv-runner.h"
#include "ui/widgets/pv-data-table.h"
#include "ui/widgets/pv-empty-pane.h"

struct _PvStatsPage
{
  AdwBin parent_instance;

  PvRunner *runner;
  PvStats *stats; /* the table's; NULL until the first result */
  PvDataTable *table;
  PvEmptyPane *empty;
  GtkSpinner *spinner;
};

G_DEFINE_FINAL_TYPE (PvStatsPage, pv_stats_page, ADW_TYPE_BIN)

#define FIELD(member) G_STRUCT_OFFSET (PvStatsRow, member)

enum
{
  COLUMN_TOTAL = 2,
  COLUMN_PER_FRAME = 10
};

static const PvColumn columns[] = {
  { N_ ("Name"), NULL, PV_COLUMN_NAME, FIELD (name) },
  { N_ ("Count"), N_ ("Number of calls"), PV_COLUMN_COUNT, FIELD (count) },
  [COLUMN_TOTAL] = { N_ ("Total"), N_ ("Time in all calls, with the zones inside them"),
                     PV_COLUMN_DURATION, FIELD (total_ns) },
  { N_ ("Self"), N_ ("Time in all calls, without the zones inside them"), PV_COLUMN_DURATION,
    FIELD (self_ns) },
  { N_ ("Min"), N_ ("The shortest call"), PV_COLUMN_DURATION, FIELD (min_ns) },
  { N_ ("Mean"), N_ ("The total divided by the count"), PV_COLUMN_DURATION, FIELD (mean_ns) },
  { N_ ("Median"), N_ ("Half of the calls take no longer"), PV_COLUMN_DURATION, FIELD (median_ns) },
  { N_ ("p95"), N_ ("95 calls in 100 take no longer"), PV_COLUMN_DURATION, FIELD (p95_ns) },
  { N_ ("p99"), N_ ("99 calls in 100 take no longer"), PV_COLUMN_DURATION, FIELD (p99_ns) },
  { N_ ("Max"), N_ ("The longest call"), PV_COLUMN_DURATION, FIELD (max_ns) },
  [COLUMN_PER_FRAME] = { N_ ("Per Frame"), N_ ("Mean time in a frame, summed over all threads"),
                         PV_COLUMN_DURATION, FIELD (per_frame_ns) },
};

static guint64
get_key (gconstpointer row)
{
  return ((const PvStatsRow *) row)->site;
}

static const PvSite *
get_site (gconstpointer row, gpointer stats)
{
  return pv_snapshot_get_site (pv_stats_get_snapshot (stats), ((const PvStatsRow *) row)->site);
}

static const PvDataTableSpec table_spec = {
  .columns = columns,
  .n_columns = G_N_ELEMENTS (columns),
  .sort_column = COLUMN_TOTAL,
  .row_size = sizeof (PvStatsRow),
  .get_key = get_key,
  .get_site = get_site,
};

static void
explain_emptiness (PvStatsPage *self)
{
  guint32 n_rows = 0;

  if (self->stats != NULL)
    pv_stats_get_rows (self->stats, &n_rows);
  gtk_widget_set_visible (GTK_WIDGET (self->empty), pv_data_table_get_n_shown (self->table) == 0);

  if (self->stats == NULL)
    pv_empty_pane_set_text (self->empty, _ ("Measuring…"), "");
  else if (n_rows > 0)
    pv_empty_pane_set_text (self->empty, _ ("No Matching Names"), _ ("Try a shorter filter."));
  else if (pv_sums_are_all (pv_stats_get_snapshot (self->stats)))
    pv_empty_pane_set_text (self->empty, _ ("No Rows"),
                            _ ("The report has nothing measured to show."));
  else if (pv_snapshot_count_zones (pv_stats_get_snapshot (self->stats)) > 0)
    pv_empty_pane_set_text (self->empty, _ ("No Zones in the Selection"),
                            _ ("Select another range, or clear the selection."));
  else
    pv_empty_pane_set_text (self->empty, _ ("No Zones"),
                            _ ("Mark the program’s work with PV_ZONE to see it measured here."));
}

static gpointer
new_accumulator (void)
{
  return pv_stats_accumulator_new ();
}

static gpointer
measure (const PvRunRequest *request)
{
  return pv_stats_accumulator_update (request->state, request->snapshot, request->scope,
                                      request->cancellable);
}

static void
show_stats (GtkWidget *view, gpointer stats)
{
  PvStatsPage *self = PV_STATS_PAGE (view);
  guint32 n_rows;
  const PvStatsRow *rows = pv_stats_get_rows (stats, &n_rows);

  self->stats = stats;
  pv_data_table_set_rows (self->table, rows, n_rows, stats, (GDestroyNotify) pv_stats_unref);
  pv_data_table_set_unit (self->table, pv_unit_of_snapshot (pv_stats_get_snapshot (stats)));
  for (guint i = COLUMN_TOTAL; i < COLUMN_PER_FRAME; i++)
    pv_data_table_set_column_visible (self->table, i,
                                      pv_stats_knows_field (stats, columns[i].offset));
  pv_data_table_set_column_visible (self->table, COLUMN_PER_FRAME,
                                    pv_stats_get_n_frames (stats) > 0);
  explain_emptiness (self);
}

static void
set_outdated (GtkWidget *view, gboolean outdated)
{
  gtk_spinner_set_spinning (PV_STATS_PAGE (view)->spinner, outdated);
}

static const PvAnalysis analysis = {
  .run = measure,
  .free_result = (GDestroyNotify) pv_stats_unref,
  .show = show_stats,
  .set_outdated = set_outdated,
  .new_state = new_accumulator,
  .free_state = (GDestroyNotify) pv_stats_accumulator_free,
};

static void
filter_changed_cb (PvStatsPage *self, GtkEditable *entry)
{
  pv_data_table_set_filter (self->table, gtk_editable_get_text (entry));
  explain_emptiness (self);
}

static void
clear_filter_cb (GtkEditable *entry)
{
  gtk_editable_set_text (entry, "");
}

GtkWidget *
pv_stats_page_new (PvDocument *document, GtkBox *tools)
{
  PvStatsPage *self = g_object_new (PV_TYPE_STATS_PAGE, NULL);
  GtkWidget *filter =
      g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _ ("Filter names"), NULL);

  g_signal_connect_object (filter, "search-changed", G_CALLBACK (filter_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect (filter, "stop-search", G_CALLBACK (clear_filter_cb), NULL);
  gtk_box_append (tools, GTK_WIDGET (self->spinner));
  gtk_box_append (tools, filter);

  self->runner = pv_runner_new (&analysis, document, GTK_WIDGET (self));
  return GTK_WIDGET (self);
}

static void
pv_stats_page_dispose (GObject *object)
{
  PvStatsPage *self = PV_STATS_PAGE (object);

  g_clear_object (&self->runner);
  g_clear_object (&self->spinner);

  G_OBJECT_CLASS (pv_stats_page_parent_class)->dispose (object);
}

static void
pv_stats_page_class_init (PvStatsPageClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = pv_stats_page_dispose;
}

static void
pv_stats_page_init (PvStatsPage *self)
{
  GtkOverlay *overlay = GTK_OVERLAY (gtk_overlay_new ());

  self->table = pv_data_table_new (&table_spec);
  self->empty = g_object_new (PV_TYPE_EMPTY_PANE, NULL);
  self->spinner = g_object_ref_sink (GTK_SPINNER (gtk_spinner_new ()));
  gtk_overlay_set_child (overlay, GTK_WIDGET (self->table));
  gtk_overlay_add_overlay (overlay, GTK_WIDGET (self->empty));
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (overlay));
  explain_emptiness (self);
}
