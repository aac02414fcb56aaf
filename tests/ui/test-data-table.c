#include "pv-test-window.h"
#include "ui/widgets/pv-data-table.h"

#define N_ROWS 500

typedef struct
{
  const char *name;
  guint64 id;
  gint64 time_ns;
} Row;

static const PvColumn columns[] = {
  { "Name", NULL, PV_COLUMN_NAME, G_STRUCT_OFFSET (Row, name) },
  { "Time", NULL, PV_COLUMN_DURATION, G_STRUCT_OFFSET (Row, time_ns) },
};

static guint64
get_id (gconstpointer row)
{
  return ((const Row *) row)->id;
}

static const PvDataTableSpec spec = {
  .columns = columns,
  .n_columns = G_N_ELEMENTS (columns),
  .sort_column = 1,
  .row_size = sizeof (Row),
  .get_key = get_id,
};

static void
fill (PvDataTable *table, guint n_rows, gint64 step_ns)
{
  Row *rows = g_new (Row, n_rows);

  for (guint i = 0; i < n_rows; i++)
    rows[i] = (Row){ i == 7 ? "Über (a+b)" : "Zone", i, 10000 + i * step_ns };
  pv_data_table_set_rows (table, rows, n_rows, rows, g_free);
}

static PvDataTable *
show_table (void)
{
  PvDataTable *table = pv_data_table_new (&spec);

  fill (table, N_ROWS, 1);
  pv_test_focus (g_object_new (GTK_TYPE_WINDOW, "child", table, "default-width", 500,
                               "default-height", 400, NULL));
  return table;
}

static void
test_sort_and_filter (void)
{
  PvDataTable *table = show_table ();

  g_assert_cmpuint (get_id (pv_data_table_get_shown (table, 0)), ==, N_ROWS - 1);
  pv_test_click_text (table, "Time");
  PV_WAIT_UNTIL (get_id (pv_data_table_get_shown (table, 0)) == 0);
  pv_test_click_text (table, "Name");
  PV_WAIT_UNTIL (get_id (pv_data_table_get_shown (table, N_ROWS - 1)) == 7);

  pv_data_table_set_filter (table, "über (A+");
  g_assert_cmpuint (pv_data_table_get_n_shown (table), ==, 1);
  g_assert_cmpuint (get_id (pv_data_table_get_shown (table, 0)), ==, 7);
  pv_data_table_set_filter (table, "");
  g_assert_cmpuint (pv_data_table_get_n_shown (table), ==, N_ROWS);
  gtk_window_destroy (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (table))));
}

static void
test_update_keeps_place (void)
{
  PvDataTable *table = show_table ();
  GtkAdjustment *scroll =
      gtk_scrollable_get_vadjustment (pv_test_find_type (table, GTK_TYPE_COLUMN_VIEW));
  double old_end = gtk_adjustment_get_upper (scroll);
  double position;
  guint64 id;

  gtk_adjustment_set_value (scroll, 2000);
  pv_test_click_at (table, 100, 200);
  PV_WAIT_UNTIL (pv_data_table_get_selected (table) != NULL);
  id = get_id (pv_data_table_get_selected (table));
  position = gtk_adjustment_get_value (scroll);
  g_assert_cmpfloat (position, >, 1000);

  fill (table, N_ROWS + 50, -1);
  PV_WAIT_UNTIL (gtk_adjustment_get_upper (scroll) > old_end);
  g_assert_cmpuint (get_id (pv_data_table_get_shown (table, 0)), ==, 0);
  g_assert_cmpuint (get_id (pv_data_table_get_selected (table)), ==, id);
  g_assert_cmpfloat (gtk_adjustment_get_value (scroll), ==, position);

  pv_data_table_set_filter (table, "no such name");
  g_assert_null (pv_data_table_get_selected (table));
  pv_data_table_set_filter (table, "");
  g_assert_cmpuint (get_id (pv_data_table_get_selected (table)), ==, id);
  gtk_window_destroy (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (table))));
}

static void
test_cycles_and_unknowns (void)
{
  static const Row rows[] = { { "a", 0, PV_AMOUNT_UNKNOWN }, { "b", 1, 1200000 }, { "c", 2, 0 } };
  PvDataTable *table = show_table ();

  pv_data_table_set_rows (table, rows, G_N_ELEMENTS (rows), NULL, NULL);
  g_assert_cmpuint (get_id (pv_data_table_get_shown (table, 2)), ==, 0);
  for (guint i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      static const char *const texts[] = { "–", "1.20 Mcyc", "0 cyc" };
      g_autofree char *text = pv_column_format (&columns[1], &rows[i], PV_UNIT_CYCLES);

      g_assert_cmpstr (text, ==, texts[i]);
    }

  pv_test_click_text (table, "Name");
  PV_WAIT_UNTIL (get_id (pv_data_table_get_shown (table, 0)) == 0);
  pv_data_table_set_column_visible (table, 0, FALSE);
  g_assert_cmpuint (get_id (pv_data_table_get_shown (table, 0)), ==, 1);
  gtk_window_destroy (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (table))));
}

int
main (int argc, char **argv)
{
  pv_test_app_init (&argc, &argv);
  g_test_add_func ("/data-table/sort-and-filter", test_sort_and_filter);
  g_test_add_func ("/data-table/update-keeps-place", test_update_keeps_place);
  g_test_add_func ("/data-table/cycles-and-unknowns", test_cycles_and_unknowns);
  return pv_test_app_run ();
}
