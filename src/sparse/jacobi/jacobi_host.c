/* Setting up and applying block-Jacobi preconditioners on the host. */
#include "sparse/host_runs.h"
#include "sparse/jacobi/extraction.h"

enum { BLOCKS_PER_RUN = 16 };

static inline void apply_block(const void *inverse, int size, storage_format format, shoal_trans trans,
                               const scalar *x, scalar *restrict y) {
    for (int i = 0; i < size; i++) {
        y[i] = 0;
        for (int j = 0; j < size && trans != SHOAL_NO_TRANS; j++)
            y[i] += conjugate_if(trans == SHOAL_CONJ_TRANS, load_entry(inverse, j + i * size, format)) * x[j];
    }
    for (int j = 0; j < size && trans == SHOAL_NO_TRANS; j++)
        for (int i = 0; i < size; i++)
            y[i] += load_entry(inverse, i + j * size, format) * x[j];
}

static void apply_run(const void *context, int64_t run, void *scratch) {
    (void)scratch;
    const inverse_product *problem = context;
    const inverse_layout *layout = &problem->layout;
    const product_vectors *vectors = &problem->vectors;
    const int first = (int)run * BLOCKS_PER_RUN;
    const char *inverse = place_of(layout, first_row_of(layout, first)).address;
    for (int block = first; block < end_of_run(run, BLOCKS_PER_RUN, layout->count); block++) {
        const int row = first_row_of(layout, block), size = first_row_of(layout, block + 1) - row;
        const storage_format format = layout->tags ? tag_of(layout, row).format : STORED_IN_FULL;
        for (int64_t v = 0; v < vectors->count; v++)
            apply_block(inverse, size, format, vectors->trans,
                        (const scalar *)vectors->x + v * vectors->ldx + row,
                        (scalar *)vectors->y + v * vectors->ldy + row);
        inverse += stored_bytes(layout, size, format);
    }
}

shoal_status TYPED(apply_inverses_host)(const routine_call *call, const inverse_product *problem) {
    const inverse_layout *layout = &problem->layout;
    const double size = (double)layout->n / layout->count;
    return for_each_run(call, apply_run, problem, runs_of(layout->count, BLOCKS_PER_RUN),
                        BLOCKS_PER_RUN * size * size * problem->vectors.count);
}

static shoal_status for_each_block(const routine_call *call, const setup_round *round, block_solver work) {
    return for_each_run(call, work, round, round->count,
                        (double)round->layout.largest * round->layout.largest);
}

static void extract_one(const void *context, int64_t index, void *scratch) {
    (void)scratch;
    const setup_round *round = context;
    const diagonal_block block = block_of(round, (int)index);
    announce_block(round, (int)index, &block, extract_for_round(round, &block, 0, 1));
}

shoal_status TYPED(extract_blocks_host)(const routine_call *call, const setup_round *round) {
    return for_each_block(call, round, extract_one);
}

static void judge_one(const void *context, int64_t index, void *scratch) {
    (void)scratch;
    const setup_round *round = context;
    const diagonal_block block = block_of(round, (int)index);
    block_measures measures = measures_from(round->norms[index], round->info[index], block.size);
    if (!measures.has_zero_pivot)
        measures.inverse_norm = scaled_norm(block.inverse, block.size, 0, 1);
    if (needs_sensitivity(&measures, block.size))
        measures.sensitivity = sensitivity_of(&block, 0, 1);
    const uint8_t verdict = verdict_on(&measures, round->storage_tolerance);
    finish_block(round, &block, verdict, 0, 1);
    const int number = round->first + (int)index, from_end = round->layout.count - number;
    if (round->verdicts)
        round->verdicts[number] = verdict;
    if (state_in(verdict) == SHOAL_BLOCK_REGULAR)
        return;
#pragma omp critical(shoal_block_tally)
    {
        round->tally->in_state[state_in(verdict)]++;
        if (from_end > round->tally->first_bad_from_end)
            round->tally->first_bad_from_end = from_end;
    }
}

shoal_status TYPED(judge_blocks_host)(const routine_call *call, const setup_round *round) {
    return for_each_block(call, round, judge_one);
}
