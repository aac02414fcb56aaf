/* What the two sides of a comparison are called. The results are plain text; free them. */
#pragma once

#include "ui/origins/pv-origin.h"

/* ORIGIN's title, with its folder or address when OTHER has the same title. */
char *pv_side_dup_name (PvOrigin *origin, PvOrigin *other);
/* Such as "frames 10–59", or a duration without frames. RANGE is NULL for the whole capture. */
char *pv_side_describe_extent (const PvSnapshot *snapshot, const PvRange *range);
