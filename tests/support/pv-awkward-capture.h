/* A capture in which every text is one that could be taken for something else. */
#pragma once

#include "model/pv-snapshot.h"

typedef struct
{
  const char *raw;   /* as the program gave it */
  const char *exact; /* in JSON */
  const char *shown; /* to a person */
  const char *cell;  /* to a spreadsheet */
} PvTestName;

enum
{
  PV_TEST_MARKUP,
  PV_TEST_FORMAT,
  PV_TEST_CONTROLS,
  PV_TEST_LINES,
  PV_TEST_INVALID,
  PV_TEST_HEBREW,
  PV_TEST_ARABIC,
  PV_TEST_OVERRIDE,
  PV_TEST_FORMULA,
  PV_TEST_QUOTES,
  PV_TEST_MARKDOWN,
  PV_TEST_N_NAMES
};

extern const PvTestName pv_test_names[PV_TEST_N_NAMES];

/* A zone and a thread have a name of thousands of letters, which starts so. */
#define PV_TEST_LONG_NAME "WWWWWWWWWWWWWWWW"

/* Without an extension. The second is not UTF-8. */
#define PV_TEST_FILE_STEM "=<b>&%s%n_\033[31m\n\xe2\x80\xae'x"
#define PV_TEST_FILE_STEM_SHOWN "=<b>&%s%n_\\x1b[31m\\n\\u202e'x"
#define PV_TEST_LATIN_STEM "caf\xe9 <i>"
#define PV_TEST_LATIN_STEM_SHOWN "caf\ufffd <i>"

/* Writes it as NAME in the scratch folder, and returns the path. Each name is that of a thread, a
 * group, a source file, a counter, a message, an argument, and a zone that runs once a frame on the
 * first thread. The Arabic zone is inside the Hebrew one, takes ARABIC_US, and causes a hitch. */
char *pv_test_write_awkward_capture (const char *name, gint64 arabic_us);

/* Fails unless TEXT is valid UTF-8 that has no control but newlines, and no change of direction. */
void pv_test_assert_harmless (const char *text);
