#include "cases.h"

#include "bench/cases.h"

static const int no_blocks[] = {1, 0}, nodal[] = {3, 0}, detected[] = {32, 0}, mixed[] = {4, 32, 0},
                 products[] = {3, 4, 5, 6, 7, 8, 11, 15, 31, 0},
                 applied[] = {1, 2, 3, 4, 5, 6, 8, 11, 12, 16, 17, 24, 31, 32, 64, 128, 0},
                 inverted[] = {3, 6, 12, 16, 24, 32, 0};

static const int one[] = {1, 0}, any[] = {1, 4, 8, 16, 32, 0}, ends[] = {1, 32, 0}, many[] = {1, 16, 32, 0};

const sparse_routine sparse_routines[] = {
    {"csr", NULL, .family = PRODUCT},
    {"csr-scalar", NULL, .family = PRODUCT, .is_laplacian = true},
    {"csr-create", NULL, .family = OPERATOR_CREATE},
    {"bsr", products, .family = PRODUCT, .format = BSR_BY_COLUMNS},
    {"bsr-rows", products, .family = PRODUCT, .format = BSR_BY_ROWS},
    {"jacobi-apply", applied, .family = JACOBI_APPLY},
    {"jacobi-apply-t", applied, .family = JACOBI_APPLY, .is_transposed = true},
    {"jacobi-apply-mix", mixed, .family = JACOBI_APPLY, .blocks = MIXED_BLOCKS},
    /* Below the rounding error of 16 bits, so that no block takes them. */
    {"jacobi-apply-32", inverted, .family = JACOBI_APPLY, .storage_tolerance = 1e-4},
    {"jacobi-apply-16", inverted, .family = JACOBI_APPLY, .storage_tolerance = 0.1},
    {"jacobi-setup", inverted, .family = JACOBI_SETUP},
    {"jacobi-setup-bsr", nodal, .family = JACOBI_SETUP, .format = BSR_BY_COLUMNS},
    {"jacobi-setup-auto", detected, .family = JACOBI_SETUP, .blocks = DETECTED_BLOCKS},
    {"jacobi-refresh", inverted, .family = JACOBI_REFRESH, .skips_check = true},
    {"jacobi-refresh-bsr", nodal, .family = JACOBI_REFRESH, .format = BSR_BY_COLUMNS, .skips_check = true},
    {"jacobi-refresh-checked", inverted, .family = JACOBI_REFRESH},
    {"jacobi-refresh-checked-bsr", nodal, .family = JACOBI_REFRESH, .format = BSR_BY_COLUMNS},
    {"cg", nodal, .family = SOLVE, .method = SHOAL_SOLVER_CG},
    {"cg-bsr", nodal, .family = SOLVE, .format = BSR_BY_COLUMNS, .method = SHOAL_SOLVER_CG},
    {"cg-plain", NULL, .family = SOLVE, .blocks = NO_BLOCKS, .method = SHOAL_SOLVER_CG},
    {"bicgstab", nodal, .family = SOLVE, .method = SHOAL_SOLVER_BICGSTAB},
    {"gmres", nodal, .family = SOLVE, .method = SHOAL_SOLVER_GMRES},
    {"cgs", nodal, .family = SOLVE, .method = SHOAL_SOLVER_CGS},
    {"fcg", nodal, .family = SOLVE, .method = SHOAL_SOLVER_FCG},
    {"idr", nodal, .family = SOLVE, .method = SHOAL_SOLVER_IDR},
    {"fgmres", nodal, .family = SOLVE, .method = SHOAL_SOLVER_FGMRES},
    {"format-csr", .family = FORMAT_PRODUCT, .conversion = SHOAL_FORMAT_CSR, .vectors = {any, ends}},
    {"format-csr-t", .family = FORMAT_PRODUCT, .conversion = SHOAL_FORMAT_CSR, .is_transposed = true,
     .vectors = {one}},
    {"format-ell", .family = FORMAT_PRODUCT, .conversion = SHOAL_FORMAT_ELL, .vectors = {one, one}},
    {"format-sellp", .family = FORMAT_PRODUCT, .conversion = SHOAL_FORMAT_SELLP, .vectors = {ends, one}},
    {"format-hybrid", .family = FORMAT_PRODUCT, .conversion = SHOAL_FORMAT_HYBRID, .vectors = {one, one}},
    {"format-dia", .family = FORMAT_PRODUCT, .conversion = SHOAL_FORMAT_DIA, .vectors = {ends, one}},
    {"format-bsr", .family = FORMAT_PRODUCT, .conversion = SHOAL_FORMAT_BSR, .vectors = {one, one, many}},
    {"format-bsr-half", .family = FORMAT_PRODUCT, .conversion = SHOAL_FORMAT_BSR, .storage = SHOAL_STORE_HALF,
     .vectors = {[PLAIN_BLOCKS] = many}},
    {"format-split", .family = FORMAT_PRODUCT, .conversion = SHOAL_FORMAT_SPLIT, .vectors = {one, ends}},
    {"format-split-half", .family = FORMAT_PRODUCT, .conversion = SHOAL_FORMAT_SPLIT,
     .storage = SHOAL_STORE_HALF, .vectors = {[HIDDEN_BLOCKS] = ends}},
    {"format-auto", .family = FORMAT_PRODUCT, .conversion = SHOAL_FORMAT_AUTO, .vectors = {one, one}},
};

const int sparse_routine_count = sizeof sparse_routines / sizeof sparse_routines[0];
_Static_assert(sizeof sparse_routines / sizeof sparse_routines[0] <= MAX_VARIANTS,
               "the options have no room");

const int *standard_sizes(const sparse_routine *routine) {
    return routine->sizes ? routine->sizes : no_blocks;
}
