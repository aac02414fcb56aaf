/* What a capture is and holds, in translated plain text. Main thread. */
#pragma once

#include "ui/capture/pv-capture-tab.h"

#define PV_HZ_PER_MHZ 1e6

typedef struct
{
  const char *label;
  char *value;
} PvCaptureFact;

/* An array of PvCaptureFact that frees its values. TAB has data. */
GArray *pv_capture_list_facts (PvCaptureTab *tab);

/* A number of megahertz, without the unit; empty when the capture has no tick rate. */
char *pv_capture_format_mhz (const PvSnapshot *snapshot);
