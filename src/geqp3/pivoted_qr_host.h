/* QR with column pivoting of one block on the host. */
#ifndef SHOAL_GEQP3_PIVOTED_QR_HOST_H
#define SHOAL_GEQP3_PIVOTED_QR_HOST_H

#include "geqrf/reflectors_host.h"

/* For contiguous columns. It takes no scratch. */
void TYPED(factor_pivoted_qr_host)(const host_tools *tools, matrix_view a, int *jpvt, scalar *tau);

#endif
