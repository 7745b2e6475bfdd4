/* gesvd and gepolar on the host, a block at a time: reflectors reduce a copy to a real bidiagonal matrix, and
 * the QR iteration diagonalises that. A wide block is taken as its adjoint, whose two sides change places. */
#include "eigen/eigen.h"
#include "eigen/qr_iteration_host.h"
#include "gemm/multiply_host.h"
#include "geqrf/reflectors_host.h"

extern const lane_kernel EACH_LEVEL_OF(gesvd_lanes);

typedef struct {
    matrix_view a, right_reflectors, product, vectors[SIDE_COUNT];
    scalar *tau[SIDE_COUNT];
    two_diagonals bidiagonal;
} workspace;

static workspace take_workspace(scratch_cursor *cursor, const gesvd_problem *problem, int m, int n) {
    const bool has_vectors = problem->job == SHOAL_VECTORS;
    const int rows = larger(m, n), k = smaller(m, n);
    (void)take_bytes(cursor, has_vectors ? apply_q_bytes((size_t)k, (size_t)rows, (size_t)k) : 0, 1);
    workspace work;
    work.a = take_matrix(cursor, rows, k);
    work.right_reflectors = take_matrix(cursor, k, k);
    work.product = take_matrix(cursor, rows, 1);
    for (int side = 0; side < SIDE_COUNT; side++) {
        work.vectors[side] = take_matrix(cursor, side == LEFT ? rows : k, has_vectors ? k : 0);
        work.tau[side] = take_bytes(cursor, (size_t)k, sizeof(scalar));
    }
    work.bidiagonal = TYPED(take_two_diagonals_host)(cursor, k, has_vectors ? SIDE_COUNT : 0);
    return work;
}

/* Reduces row k beyond the diagonal to one entry. The reflector is kept as a column, from row k + 1 on. */
static void reduce_row(const host_tools *tools, const workspace *work, int k) {
    const matrix_view rest = corner_from(work->a, k + 1, k + 1),
                      v = part_of(work->right_reflectors, k + 1, k, rest.columns, 1),
                      product = part_of(work->product, 0, 0, rest.rows, 1);
    copy_matrix(v, adjoint(part_of(work->a, k, k + 1, 1, rest.columns)));
    const scalar tau = work->tau[RIGHT][k] = TYPED(make_reflector_host)(tools, column_of(v, 0), v.rows);
    work->bidiagonal.beside[k] = real_part(*v.data);
    if (tau == 0)
        return;
    *v.data = 1;
    kernels_of(tools)->multiply_vector(tau, &rest, v.data, 0, product.data, 0);
    multiply(tools, -1, product, adjoint(v), 1, rest);
}

static void bidiagonalise(const host_tools *tools, const workspace *work) {
    const matrix_view a = work->a;
    for (int k = 0; k < a.columns; k++) {
        const matrix_view column = part_of(a, k, k, a.rows - k, 1);
        work->tau[LEFT][k] = TYPED(make_reflector_host)(tools, column_of(column, 0), column.rows);
        work->bidiagonal.diagonal[k] = real_part(*column.data);
        if (k + 1 == a.columns)
            break;
        TYPED(apply_q_host)(tools, column, work->tau[LEFT] + k, true, corner_from(a, k, k + 1));
        reduce_row(tools, work, k);
    }
}

static void form_vectors(const host_tools *tools, const workspace *work) {
    const int k = work->a.columns;
    TYPED(copy_ranked_vectors_host)(&work->bidiagonal, LEFT, work->vectors[LEFT]);
    TYPED(copy_ranked_vectors_host)(&work->bidiagonal, RIGHT, work->vectors[RIGHT]);
    TYPED(apply_q_host)(tools, work->a, work->tau[LEFT], false, work->vectors[LEFT]);
    TYPED(apply_q_host)
    (tools, part_of(work->right_reflectors, 1, 0, k - 1, k - 1), work->tau[RIGHT], false,
     corner_from(work->vectors[RIGHT], 1, 0));
}

/* One block's outputs. Those that are not wanted are empty. */
typedef struct {
    real *values;
    int value_count;
    matrix_view u, vt, p;
} outputs;

static outputs outputs_at(const gesvd_problem *problem, int64_t block, int m, int n) {
    const int k = smaller(m, n), vectors = problem->job == SHOAL_VECTORS ? k : 0;
    return (outputs){block_start(problem->s, block, sizeof(real)), problem->is_polar ? 0 : k,
                     matrix_at(problem->u, block, SHOAL_NO_TRANS, m, vectors),
                     matrix_at(problem->vt, block, SHOAL_NO_TRANS, problem->is_polar ? 0 : vectors, n),
                     matrix_at(problem->p, block, SHOAL_NO_TRANS, n, problem->has_p ? n : 0)};
}

/* From A = W S V^H follow U = W V^H and P = V S V^H. */
static void write_polar(const host_tools *tools, const workspace *work, int exponent, const outputs *out) {
    const matrix_view v = work->vectors[RIGHT], weighted = work->right_reflectors, p = out->p;
    multiply(tools, 1, work->vectors[LEFT], adjoint(v), 0, out->u);
    if (p.columns == 0)
        return;
    copy_matrix(weighted, v);
    for (int j = 0; j < v.columns; j++)
        kernels_of(tools)->scale(entry(weighted, 0, j), v.rows, ranked_value(&work->bidiagonal, j));
    multiply(tools, 1, weighted, adjoint(v), 0, p);
    for (int j = 0; j < p.columns; j++)
        TYPED(scale_by_power_host)(entry(p, j, j), (size_t)(p.rows - j), exponent);
    copy_hermitian(p, p);
}

/* Returns whether it succeeded, and writes nothing otherwise. */
static bool decompose(const host_tools *tools, const gesvd_problem *problem, matrix_view a,
                      const outputs *out) {
    const workspace work = take_workspace(&(scratch_cursor){tools->scratch, 0}, problem, a.rows, a.columns);
    const bool is_wide = a.rows < a.columns;
    int exponent = 0;
    copy_matrix(work.a, is_wide ? adjoint(a) : a);
    if (!TYPED(normalise_host)(work.a, &exponent))
        return false;
    bidiagonalise(tools, &work);
    if (!TYPED(diagonalise_bidiagonal_host)(tools, &work.bidiagonal))
        return false;
    for (int j = 0; j < out->value_count; j++)
        out->values[j] = scalbn(ranked_value(&work.bidiagonal, j), exponent);
    if (problem->job == SHOAL_VALUES)
        return true;
    form_vectors(tools, &work);
    if (problem->is_polar) {
        write_polar(tools, &work, exponent, out);
    } else {
        copy_matrix(out->u, work.vectors[is_wide ? RIGHT : LEFT]);
        copy_matrix(out->vt, adjoint(work.vectors[is_wide ? LEFT : RIGHT]));
    }
    return true;
}

static void decompose_block(const void *context, int64_t block, const host_tools *tools) {
    const gesvd_problem *problem = context;
    const int m = extent_at(problem->m, block), n = extent_at(problem->n, block);
    const outputs out = outputs_at(problem, block, m, n);
    const bool is_sound = decompose(tools, problem, matrix_at(problem->a, block, SHOAL_NO_TRANS, m, n), &out);
    if (problem->info)
        problem->info[block] = is_sound ? 0 : NO_DECOMPOSITION;
    if (is_sound)
        return;
    fill_with_nan(out.values, out.value_count);
    fill_matrix(out.u, NAN), fill_matrix(out.vt, NAN), fill_matrix(out.p, NAN);
}

typedef struct {
    int longer, shorter;
} block_sides;

/* Tall and wide blocks may share a batch, so the largest m and n would be far too much. */
static block_sides largest_sides(const gesvd_problem *problem) {
    const int64_t distinct = problem->m.each || problem->n.each ? problem->batch.count : 1;
    block_sides largest = {0, 0};
    for (int64_t block = 0; block < distinct; block++) {
        const int m = extent_at(problem->m, block), n = extent_at(problem->n, block);
        if (smaller(m, n) > 0 && m <= problem->m.bound && n <= problem->n.bound)
            largest =
                (block_sides){larger(largest.longer, larger(m, n)), larger(largest.shorter, smaller(m, n))};
    }
    return largest;
}

shoal_status TYPED(gesvd_host)(const routine_call *call, const gesvd_problem *problem,
                               const size_rules *rules) {
    const block_sides sides = largest_sides(problem);
    scratch_cursor needed = {NULL, 0};
    (void)take_workspace(&needed, problem, sides.longer, sides.shorter);
    const double k = sides.shorter;
    return shoal_host_run_routine(call, rules,
                                  &(const host_routine){decompose_block,
                                                        {ADDRESSES_OF(gesvd_lanes)},
                                                        problem,
                                                        problem->batch.count,
                                                        sides.longer * k * (10 * k + 100),
                                                        needed.used});
}
