/* Triangular substitution for one block on the host. */
#ifndef SHOAL_TRSV_SUBSTITUTE_HOST_H
#define SHOAL_TRSV_SUBSTITUTE_HOST_H

#include "core/host_view.h"

/* Overwrites x with the solution for a's lower triangle (`forwards`) or its upper one. */
void TYPED(substitute_host)(matrix_view a, bool forwards, shoal_diag diag, vector_view x);

#endif
