// The products that blocked algorithms make of parts of their blocks.
#pragma once

#include "cuda/launch.cuh"
#include "gemm/gemm.h"

namespace shoal {

// op(matrix), which is rows x columns.
struct Term {
    matrix_operand matrix;
    extent rows, columns;
    shoal_trans op = SHOAL_NO_TRANS;

    Term adjoint() const {
        return {matrix, columns, rows, op == SHOAL_NO_TRANS ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS};
    }
};

// C = AB
template <class T>
gemm_problem product_into(const matrix_operand &c, const Term &a, const Term &b, const block_set &batch) {
    gemm_problem product = {};
    product.is_step = true;
    product.a = a.matrix, product.transa = a.op;
    product.b = b.matrix, product.transb = b.op;
    product.m = a.rows, product.n = b.columns, product.k = a.columns;
    product.alpha = real_scalar<Real<T>>(1), product.c = c, product.batch = batch;
    return product;
}

// C -= AB
template <class T>
gemm_problem product_off(const matrix_operand &c, const Term &a, const Term &b, const block_set &batch) {
    gemm_problem product = product_into<T>(c, a, b, batch);
    product.alpha = real_scalar<Real<T>>(-1), product.beta = real_scalar<Real<T>>(1);
    return product;
}

} // namespace shoal
