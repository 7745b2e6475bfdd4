/* Small condition numbers, a block to each lane. Nothing is scaled, so it turns down a block whose norm, or
 * whose inverse's, is far from 1. It also turns down those that geinv does. */
#include "common/doubt.h"
#include "gedet/gedet.h"
#include "host/lanes.h"

extern const lane_kernel LEVELED(geinv_lanes);

/* Under a norm between this and its reciprocal, no square that counts overflows or vanishes. */
#define LARGEST_NORM ((real)(IS_SINGLE ? 0x1p45 : 0x1p450))

/* Returns the lanes to turn down. */
static lane_set find_one_norms(const lane_homes *homes, int n, void *scratch, vector *norms) {
    const lane_view a = gather_op(&scratch, homes, SHOAL_NO_TRANS, n, n);
    vector largest = broadcast(0);
    integers is_bounded = broadcast_integer(-1);
    for (int j = 0; j < n; j++) {
        const lanes *column = lane_entry(a, 0, j);
        vector sum = broadcast(0);
        for (int i = 0; i < n; i++)
            sum += IS_COMPLEX ? square_roots(squared_moduli(column[i])) : magnitudes(column[i]);
        is_bounded &= sum <= LARGEST_NORM;
        largest = either(sum > largest, sum, largest);
    }
    *norms = largest;
    return lanes_where(~(is_bounded & (largest >= 1 / LARGEST_NORM)));
}

/* geinv takes the group and the one that follows as a batch of their own, so that a lane's number finds its
 * inverse in the scratch. Points `homes` at the inverses, and returns the lanes to turn down. */
static lane_set invert(lane_homes *homes, int n, scalar *inverses, void *scratch) {
    const scalar *blocks[2 * LANES];
    block_group group = {.count = LANES, .ahead = LANES};
    for (int lane = 0; lane < LANES; lane++) {
        blocks[lane] = homes->at[lane], blocks[LANES + lane] = homes->ahead[lane];
        group.blocks[lane] = lane;
    }
    const geinv_problem inversion = {fixed(n),
                                     {.starts = by_pointers(blocks), .ld = fixed((int)homes->column_step)},
                                     {.starts = by_stride(inverses, (int64_t)n * n), .ld = fixed(n)},
                                     NULL,
                                     all_blocks(2 * (int64_t)LANES)};
    find_matrices(homes, inversion.inverse, &group);
    return LEVELED(geinv_lanes).solve(&inversion, &group, scratch);
}

static size_t gecond_bytes(const void *context, int64_t block) {
    const int n = extent_at(((const gecond_problem *)context)->n, block);
    const size_t to_invert = LEVELED(geinv_lanes).scratch_bytes(&(const geinv_problem){.n = fixed(n)}, 0);
    return to_invert ? lane_bytes(n, n) + to_invert : 0;
}

static lane_set find_conditions(const void *context, const block_group *group, void *scratch) {
    const gecond_problem *problem = context;
    const int n = extent_at(problem->n, group->blocks[0]);
    scalar *inverses = (scalar *)take_lanes(&scratch, n, n).data;
    lane_homes homes;
    find_matrices(&homes, problem->a, group);
    vector norms, inverse_norms;
    lane_set refused = find_one_norms(&homes, n, scratch, &norms);
    if (!refused)
        refused = invert(&homes, n, inverses, scratch);
    if (!refused)
        refused = find_one_norms(&homes, n, scratch, &inverse_norms);
    if (refused)
        return refused;
    const vector rcond = 1 / (norms * inverse_norms);
    for (int lane = 0; lane < group->count; lane++)
        problem->rcond[group->blocks[lane]] = rcond[lane];
    return 0;
}

const lane_kernel LEVELED(gecond_lanes) = {LANES, gecond_bytes, find_conditions};
