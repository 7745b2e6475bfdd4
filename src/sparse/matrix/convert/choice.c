/* A product runs at the speed of memory, so the format that it reads in the fewest bytes wins. */
#include "sparse/matrix/convert/choice.h"
#include "sparse/matrix/convert/format_steps.h"

enum { LARGEST_CHOSEN_BLOCK = 32 };

/* CSR bears any pattern, so another format must save this much of its bytes. */
static const double worthwhile_share = 0.9;

/* With a thread for each row, DIA needs this many to keep a GPU busy on wide bands. */
enum { FEWEST_ROWS_PER_DIAGONAL = 64 };

static double value_bytes(const conversion *job, shoal_storage storage) {
    shoal_operator made = &job->made->base;
    const double real_bytes = (double)real_bytes_of(made);
    return (double)element_bytes_of(made) / real_bytes * bytes_in_storage(storage, (int)real_bytes);
}

static bool is_within_max_fill(const conversion *job, double fill) {
    return job->options.max_fill == 0 || fill <= job->options.max_fill;
}

/* For each entry. Returns the size, which is 1 if no other does better than CSR. */
static int best_block_size(const conversion *job, double *least_bytes) {
    const entry_list *entries = &job->entries;
    const double value = value_bytes(job, job->options.storage);
    int tallies[LARGEST_CHOSEN_BLOCK + 1][2] = {{0}}, best = 1;
    int *counted = shoal_build_ints(job->build, sizeof tallies / sizeof(int), 0);
    for (int side = 2; side <= LARGEST_CHOSEN_BLOCK && counted; side++) {
        const int samples =
            entries->rows / side < SAMPLED_BLOCK_ROWS ? entries->rows / side : SAMPLED_BLOCK_ROWS;
        if (entries->rows % side == 0 && entries->columns % side == 0)
            BUILD(job->build, sample_blocks, (int64_t)samples * side,
                  &(const laying_out){*entries, .block_size = side, .tallies = counted + side + side});
    }
    BUILD(job->build, shoal_transfer, tallies, counted, sizeof tallies);
    *least_bytes = worthwhile_share * (value + sizeof(int));
    for (int side = 2; side <= LARGEST_CHOSEN_BLOCK; side++) {
        const double area = side * side,
                     fill = tallies[side][0] ? area * tallies[side][1] / tallies[side][0] : 0;
        const double bytes = fill * (value + sizeof(int) / (job->options.storage ? side : area));
        if (fill > 0 && bytes < *least_bytes && is_within_max_fill(job, fill))
            *least_bytes = bytes, best = side;
    }
    return best;
}

static shoal_format best_format(const conversion *job, int block_size, double least_bytes) {
    const entry_list *entries = &job->entries;
    if (job->options.storage)
        return block_size > 1 ? SHOAL_FORMAT_BSR : SHOAL_FORMAT_SPLIT;
    int diagonals = 0;
    shoal_drop_array(job->build, shoal_number_diagonals(job, &diagonals));
    const double fill = (double)slices_of(entries->rows) * ROWS_IN_SLICE * diagonals / (entries->count + 0.5);
    if (diagonals > 0 && entries->rows / diagonals >= FEWEST_ROWS_PER_DIAGONAL &&
        fill * value_bytes(job, SHOAL_STORE_FULL) < least_bytes && is_within_max_fill(job, fill * 1.01))
        return SHOAL_FORMAT_DIA;
    return block_size > 1 ? SHOAL_FORMAT_BSR : SHOAL_FORMAT_CSR;
}

void shoal_choose_format(conversion *job) {
    shoal_convert_options *options = &job->options;
    const bool may_be_bsr = options->format == SHOAL_FORMAT_AUTO || options->format == SHOAL_FORMAT_BSR;
    double least_bytes = 0;
    if (may_be_bsr && options->block_size == 0)
        options->block_size = best_block_size(job, &least_bytes);
    if (options->format == SHOAL_FORMAT_AUTO)
        options->format = best_format(job, options->block_size, least_bytes);
    if (options->format != SHOAL_FORMAT_BSR)
        options->block_size = 1;
}
