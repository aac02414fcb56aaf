#include "support/pv-scratch.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

static char *folder;

static int
remove_entry (const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int type,
              G_GNUC_UNUSED struct FTW *position)
{
  return remove (path);
}

static void
remove_folder (void)
{
  nftw (folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *
pv_test_get_scratch_folder (void)
{
  if (folder == NULL)
    {
      folder = g_dir_make_tmp ("profviewer-test-XXXXXX", NULL);
      g_assert_nonnull (folder);
      atexit (remove_folder);
    }
  return folder;
}

char *
pv_test_dup_scratch_path (const char *name)
{
  return g_build_filename (pv_test_get_scratch_folder (), name, NULL);
}

void
pv_test_remove_scratch_path (const char *name)
{
  g_autofree char *path = pv_test_dup_scratch_path (name);

  nftw (path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
