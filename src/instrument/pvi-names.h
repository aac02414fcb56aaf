/* Names made at run time: each pair of a place and a name becomes a site. Any thread, once
 * pvi_sites_init () has succeeded; no lock, allocation or system call. */

#pragma once

#include "instrument/profviewer.h"

/* What PLACE keeps as its id: its group, and a number that tells it from other places. */
uint32_t pvi_names_get_key (ProfviewerSite *place);

/* The id of the site, which past PROFVIEWER_MAX_NAMES is that of the overflow name, or 0 when
 * there is no room for more sites. */
uint32_t pvi_names_intern (ProfviewerSite *place, const char *name);
