/* Damage in a file is found as it is read, long after the views got their snapshot. */
#pragma once

#include "ui/pv-document.h"

/* From now on, DOCUMENT gets a new snapshot whenever more of its present capture proves damaged. */
void pv_damage_watch_attach (PvDocument *document);
