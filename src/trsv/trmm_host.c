/* trmm on the host. */
#include "trsv/triangle_host.h"

extern const lane_kernel EACH_LEVEL_OF(trmm_lanes);

/* Halved around a product, down to small triangles. The half of x that needs the other as it was goes first.
 */
static void multiply_by_triangle(const host_tools *tools, const matrix_view *a, bool is_lower,
                                 shoal_diag diag, const matrix_view *x) {
    const int n = a->rows;
    if (n <= SMALL_TRIANGLE) {
        const matrix_view lower = is_lower ? *a : reversed(*a), sides = is_lower ? *x : rows_reversed(*x);
        kernels_of(tools)->multiply_triangle(&lower, diag, &sides);
        return;
    }
    const int top = first_half(n), early = is_lower ? n - top : top, late = n - early;
    const int early_row = is_lower ? top : 0, late_row = is_lower ? 0 : top;
    const matrix_view early_a = part_of(*a, early_row, early_row, early, early),
                      late_a = part_of(*a, late_row, late_row, late, late),
                      early_x = part_of(*x, early_row, 0, early, x->columns),
                      late_x = part_of(*x, late_row, 0, late, x->columns);
    multiply_by_triangle(tools, &early_a, is_lower, diag, &early_x);
    multiply(tools, 1, part_of(*a, early_row, late_row, early, late), late_x, 1, early_x);
    multiply_by_triangle(tools, &late_a, is_lower, diag, &late_x);
}

static void multiply_block(const void *context, int64_t block, const host_tools *tools) {
    apply_from_the_left(context, block, tools, multiply_by_triangle);
}

shoal_status TYPED(trmm_host)(const routine_call *call, const trmm_problem *problem,
                              const size_rules *rules) {
    return run_with_triangles(
        call, problem, rules,
        (host_routine){.solve = multiply_block, .in_lanes = {ADDRESSES_OF(trmm_lanes)}});
}
