#include "ui/preferences/pv-settings.h"

#include "model/pv-budgets.h"
#include "pv-config.h"

/* Relative to the program: in a build folder, and under a prefix that the desktop does not know. */
static const char *const schema_folders[] = { "../../data", "../share/glib-2.0/schemas" };

static GSettingsSchema *
find_schema (void)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *base = g_path_get_dirname (program != NULL ? program : PV_BIN_DIR "/");
  GSettingsSchemaSource *installed = g_settings_schema_source_get_default ();

  for (gsize i = 0; i < G_N_ELEMENTS (schema_folders); i++)
    {
      g_autofree char *folder = g_build_filename (base, schema_folders[i], NULL);
      g_autoptr (GSettingsSchemaSource) source =
          g_settings_schema_source_new_from_directory (folder, NULL, FALSE, NULL);
      GSettingsSchema *schema =
          source != NULL ? g_settings_schema_source_lookup (source, PV_APP_ID, FALSE) : NULL;

      if (schema != NULL)
        return schema;
    }
  return installed != NULL ? g_settings_schema_source_lookup (installed, PV_APP_ID, TRUE) : NULL;
}

GSettings *
pv_settings_new (void)
{
  g_autoptr (GSettingsSchema) schema = find_schema ();

  return schema != NULL ? g_settings_new_full (schema, NULL, NULL) : NULL;
}

static void
apply_budgets (GSettings *settings)
{
  pv_budgets_set_memory (g_settings_get_uint (settings, PV_SETTING_MEMORY_BUDGET) * PV_MIB);
  pv_budgets_set_disk (g_settings_get_uint (settings, PV_SETTING_DISK_BUDGET) * PV_MIB);
}

void
pv_settings_apply (GSettings *settings)
{
  g_signal_connect (settings, "changed", G_CALLBACK (apply_budgets), NULL);
  apply_budgets (settings);
}
