/* Checked work with a block-Jacobi preconditioner, as a back end gets it. Nothing here is empty. */
#ifndef SHOAL_SPARSE_JACOBI_JACOBI_H
#define SHOAL_SPARSE_JACOBI_JACOBI_H

#include "core/precision.h"
#include "sparse/jacobi/layout.h"
#include "sparse/matrix/pattern.h"
#include "sparse/vectors.h"

typedef struct {
    inverse_layout layout;
    product_vectors vectors;
} inverse_product;

/* Set-up takes the blocks in rounds that fit its scratch: it extracts, inverts and judges them. */
typedef struct {
    sparse_view matrix;
    const int *patch_rows; /* NULL, or the matrix's row for each of the layout's */
    inverse_layout layout;
    int first, count;
    int64_t first_entry;
    scalar *blocks, *inverses; /* packed in full precision, from the round's first block on */
    int *info;
    double *norms;
    scalar **block_pointers, **inverse_pointers; /* NULL for uniform blocks, as are the sizes */
    int *sizes;
    uint8_t *verdicts; /* NULL, or a byte for each of all the blocks */
    block_tally *tally;
    double storage_tolerance;
    bool stores; /* the inverses are not made in their storage, but are to end up there */
} setup_round;

SHOAL_INTERNAL shoal_status TYPED(apply_inverses_host)(const routine_call *call,
                                                       const inverse_product *problem);
SHOAL_INTERNAL shoal_status TYPED(apply_inverses_cuda)(const routine_call *call,
                                                       const inverse_product *problem);
SHOAL_INTERNAL shoal_status TYPED(extract_blocks_host)(const routine_call *call, const setup_round *round);
SHOAL_INTERNAL shoal_status TYPED(extract_blocks_cuda)(const routine_call *call, const setup_round *round);
SHOAL_INTERNAL shoal_status TYPED(judge_blocks_host)(const routine_call *call, const setup_round *round);
SHOAL_INTERNAL shoal_status TYPED(judge_blocks_cuda)(const routine_call *call, const setup_round *round);

/* On a GPU, small real blocks take the three steps of a round at once, without its arrays. */
enum { LARGEST_IN_ONE_STEP = 8 };
SHOAL_INTERNAL shoal_status TYPED(set_up_in_one_step_cuda)(const routine_call *call,
                                                           const setup_round *round);

#endif
