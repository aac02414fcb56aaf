/* What the tests of connections share. Waits run the main context; meson bounds them. */
#pragma once

#include "live/pv-connection.h"
#include "support/pv-span-sum.h"

/* A socket on a free loopback port, which refuses connections until it listens. */
GSocket *pv_test_bind (guint16 *port);
PvConnection *pv_test_connect (guint16 port, const PvConnectionOptions *options);

void pv_test_wait_for_zones (PvConnection *connection, guint64 n_zones);
/* Asserts the final state, and returns the last snapshot. */
PvSnapshot *pv_test_wait_for_end (PvConnection *connection, PvConnectionState state);
PvSnapshot *pv_test_wait_for_failure (PvConnection *connection, PvLiveError code);
