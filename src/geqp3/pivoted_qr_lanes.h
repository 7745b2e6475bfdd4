/* QR with column pivoting of a group of blocks. */
#ifndef SHOAL_GEQP3_PIVOTED_QR_LANES_H
#define SHOAL_GEQP3_PIVOTED_QR_LANES_H

#include "geqrf/qr_lanes.h"

/* Column j of A P is column origins[j] of A, counted from 0. It prefetches the next group from `homes`, and
 * returns the lanes to turn down. */
lane_set LEVELED(factor_pivoted_qr_in_lanes)(const lane_view *a, integers *origins, lanes *tau,
                                             const lane_homes *homes);

#endif
