#include "geqrf/reflectors_host.h"

#include "gemm/multiply_host.h"
#include "geqrf/geqrf.h"

/* Summed in double, which keeps long single-precision columns accurate. */
static real sum_of_squares(const host_tools *tools, vector_view x, int length, real scale) {
    if (x.step == 1 && scale == 1)
        return kernels_of(tools)->sum_of_squares(x.data, length);
    double sum = 0;
    for (int i = 0; i < length; i++)
        sum += squared_modulus(*element(x, i) * scale);
    return (real)sum;
}

static bool is_already_reduced(vector_view x, int length) {
    for (int i = 1; i < length; i++)
        if (*element(x, i) != 0)
            return false;
    return imaginary_part(*x.data) == 0;
}

scalar TYPED(make_reflector_host)(const host_tools *tools, vector_view x, int length) {
    if (is_already_reduced(x, length))
        return 0;
    real square = sum_of_squares(tools, x, length, 1);
    const real scale = column_rescaling(square);
    if (scale != 1)
        square = sum_of_squares(tools, x, length, scale);
    const scalar alpha = *x.data * scale;
    const real beta = -copysign(sqrt(square), real_part(alpha));
    const scalar tail_factor = 1 / (alpha - beta);
    if (x.step == 1 && scale == 1)
        kernels_of(tools)->scale(x.data + 1, length - 1, tail_factor);
    else
        for (int i = 1; i < length; i++)
            *element(x, i) = *element(x, i) * scale * tail_factor;
    *x.data = beta / scale;
    return (beta - alpha) / beta;
}

static bool suits_the_kernel(matrix_view vectors, matrix_view c) {
    return vectors.row_step == 1 && c.row_step == 1 && !(IS_COMPLEX && vectors.conjugated);
}

/* c = (I - tau v v^H) c, for the v in the first column of `vectors`. */
static void reflect(const host_tools *tools, matrix_view vectors, scalar tau, matrix_view c) {
    if (tau == 0)
        return;
    if (suits_the_kernel(vectors, c)) {
        kernels_of(tools)->reflect(vectors.data, tau, &c);
        return;
    }
    for (int j = 0; j < c.columns; j++) {
        scalar dot = *entry(c, 0, j);
        for (int i = 1; i < c.rows; i++)
            dot += value_at(conjugated(vectors), i, 0) * *entry(c, i, j);
        const scalar weight = tau * dot;
        *entry(c, 0, j) -= weight;
        for (int i = 1; i < c.rows; i++)
            *entry(c, i, j) -= value_at(vectors, i, 0) * weight;
    }
}

/* Writes the vectors out with their ones and zeros. LAPACK does not read that of a tau of 0. */
static void copy_vectors(matrix_view to, matrix_view vectors, const scalar *tau) {
    for (int k = 0; k < to.columns; k++) {
        scalar *column = entry(to, 0, k);
        memset(column, 0, (size_t)(tau[k] == 0 ? to.rows : k) * sizeof(scalar));
        if (tau[k] == 0)
            continue;
        column[k] = 1;
        if (suits_the_kernel(vectors, to))
            memcpy(column + k + 1, entry(vectors, k + 1, k), (size_t)(to.rows - k - 1) * sizeof(scalar));
        else
            for (int i = k + 1; i < to.rows; i++)
                column[i] = value_at(vectors, i, k);
    }
}

/* The run's product is I - V T V^H, for LAPACK's upper triangle T, which follows from V^H V. */
static void reflect_by_run(const host_tools *tools, matrix_view vectors, const scalar *tau, bool is_adjoint,
                           matrix_view c) {
    const int run = vectors.columns;
    const matrix_view v = packed_matrix(tools->scratch, c.rows, run),
                      dots = packed_matrix(entry(v, 0, run), run, run),
                      t = packed_matrix(entry(dots, 0, run), run, run),
                      along = packed_matrix(entry(t, 0, run), run, c.columns),
                      weights = packed_matrix(entry(along, 0, c.columns), run, c.columns);
    copy_vectors(v, vectors, tau);
    multiply(tools, 1, conjugated(transposed(v)), v, 0, dots);
    memset(t.data, 0, (size_t)run * (size_t)run * sizeof(scalar));
    for (int k = 0; k < run; k++) {
        const scalar weight = conjugate_if(vectors.conjugated, tau[k]);
        multiply(tools, -weight, part_of(t, 0, 0, k, k), part_of(dots, 0, k, k, 1), 0,
                 part_of(t, 0, k, k, 1));
        *entry(t, k, k) = weight;
    }
    multiply(tools, 1, conjugated(transposed(v)), c, 0, along);
    multiply(tools, 1, is_adjoint ? conjugated(transposed(t)) : t, along, 0, weights);
    multiply(tools, -1, v, weights, 1, c);
}

void TYPED(apply_q_host)(const host_tools *tools, matrix_view vectors, const scalar *tau, bool is_adjoint,
                         matrix_view c) {
    const int count = c.columns > 0 ? vectors.columns : 0;
    /* Forming T pays only over several columns. */
    const int fewest_columns = suits_the_kernel(vectors, c) ? MIDDLE_RUN : 2;
    const int longest = count < NARROW_RUN || c.columns < fewest_columns ? 1
                        : c.columns > 4 * WIDE_RUN                       ? WIDE_RUN
                                                                         : MIDDLE_RUN;
    for (int done = 0; done < count; done += longest) {
        const int run = smaller(longest, count - done), k = is_adjoint ? done : count - done - run;
        const matrix_view part = part_of(vectors, k, k, c.rows - k, run), rows = corner_from(c, k, 0);
        if (run == 1)
            reflect(tools, part, conjugate_if(is_adjoint != vectors.conjugated, tau[k]), rows);
        else
            reflect_by_run(tools, part, tau + k, is_adjoint, rows);
    }
}
