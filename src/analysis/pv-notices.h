/* What a user should know about a capture before trusting its figures. Any thread may ask. */
#pragma once

#include "model/pv-snapshot.h"

typedef enum
{
  PV_NOTICE_LOSS,       /* data is missing */
  PV_NOTICE_IRREGULAR,  /* the input was mended */
  PV_NOTICE_SCHEDULING, /* how the core lanes were found, and how to get exact ones */
  PV_NOTICE_CLOCK,      /* the tick rate is assumed or missing; the caller says how to set it */
} PvNoticeKind;

typedef struct
{
  PvNoticeKind kind;
  gboolean is_warning; /* FALSE when all is well, as with exact context switches */
  char *text;          /* translated plain text */
} PvNotice;

/* An array of PvNotice that frees its texts, in the order of the kinds. Never reads the disk. */
GArray *pv_notices_collect (const PvSnapshot *snapshot);
