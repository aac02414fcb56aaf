/* Properties of a capture, set to "true" when a record that is counted as malformed was only past
 * a limit. The warning then states that limit. */
#pragma once

#define PV_PROPERTY_PASSED_TIME_LIMIT "passed-time-limit"
#define PV_PROPERTY_PASSED_RECORD_LIMIT "passed-record-limit"
