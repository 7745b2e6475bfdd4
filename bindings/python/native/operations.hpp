// Each operation, as calls of the library. operations.cpp lists their operands, and names their options.
#pragma once

#include "call.hpp"
#include "generated/routines.hpp"

namespace shoal::python {

using OperationBody = void(const Call &call);

OperationBody matmul, inv, det, slogdet, cholesky, lu_factor, qr, qr_r, eigh, eigvalsh, svd, svdvals, polar;
OperationBody as_pinv, solve, lu_solve, cho_solve, solve_triangular, lstsq, condense, solve_banded;
OperationBody solve_tridiagonal, solve_pentadiagonal, solve_block_tridiagonal;

inline shoal_uplo triangle(bool is_upper) {
    return is_upper ? SHOAL_UPPER : SHOAL_LOWER;
}

inline shoal_trans transposition(bool is_transposed) {
    return is_transposed ? SHOAL_TRANS : SHOAL_NO_TRANS;
}

} // namespace shoal::python
