/* Small determinants, a block to each lane. It turns down the blocks that determinant.h would doubt. */
#include "gedet/determinant.h"
#include "host/lanes.h"

extern const lane_kernel LEVELED(geinv_lanes);

/* Above this order the selections that move rows cost more than the lanes save. */
enum { GEDET_IN_LANES = 20, FRACTION_BITS = IS_SINGLE ? 23 : 52 };

typedef struct {
    lanes fraction;
    integers exponent, is_sure;
} lane_product;

/* Adds the exponent of each size to the product's, and returns the factor that takes it out. */
static vector take_exponent(lane_product *product, vector size) {
    const integers one = (integers)broadcast(1), power = (integers)size & (integers)broadcast(INFINITY);
    product->exponent += (power - one) >> FRACTION_BITS;
    return (vector)(one - power + one);
}

/* A NaN passes here, and spoils a pivot. */
static void scale_rows(lane_view a, lane_product *product) {
    for (int i = 0; i < a.rows; i++) {
        const vector size = largest_magnitudes(lane_entry(a, i, 0), a.column_step, a.columns),
                     factor = take_exponent(product, size);
        product->is_sure &= is_between(size, 1 / LARGEST_ORDINARY, LARGEST_ORDINARY);
        for (int j = 0; j < a.columns; j++)
            *lane_entry(a, i, j) = times_real(*lane_entry(a, i, j), factor);
    }
}

/* Row k is only read: it takes the pivot row's place as each column is updated. */
static void eliminate(lane_view a, int k, lane_product *product) {
    const int n = a.rows;
    const real most = (real)(1 << SHOAL_GROWTH_OCTAVES(n));
    lanes *column = lane_entry(a, 0, k), pivot = column[k];
    integers best = broadcast_integer(k);
    for (int i = k + 1; i < n; i++) {
        const integers wins = magnitudes(column[i]) > magnitudes(pivot);
        pivot = either_lanes(wins, column[i], pivot), best = either_integer(wins, broadcast_integer(i), best);
    }
    product->is_sure &= is_between(magnitudes(pivot), least_sure_pivot(n), most);
    const lanes next = times(product->fraction, either_lanes(best == k, pivot, negated(pivot))),
                inverse = quotient(in_every_lane(1), pivot);
    product->fraction = times_real(next, take_exponent(product, magnitudes(next)));
    integers is_pivot_row[GEDET_IN_LANES];
    for (int i = k + 1; i < n; i++) {
        is_pivot_row[i] = best == i;
        column[i] = times(either_lanes(is_pivot_row[i], column[k], column[i]), inverse);
    }
    for (int j = k + 1; j < n; j++) {
        lanes *later = lane_entry(a, 0, j);
        const lanes displaced = later[k];
        lanes upper = displaced;
        for (int i = k + 1; i < n; i++)
            upper = either_lanes(is_pivot_row[i], later[i], upper);
        product->is_sure &= magnitudes(upper) <= most;
        for (int i = k + 1; i < n; i++)
            later[i] = minus_product(either_lanes(is_pivot_row[i], displaced, later[i]), column[i], upper);
    }
}

static size_t gedet_bytes(const void *context, int64_t block) {
    const int n = extent_at(((const gedet_problem *)context)->n, block);
    return n <= GEDET_IN_LANES ? lane_bytes(n, n) : 0;
}

static lane_set find_determinants(const void *context, const block_group *group, void *scratch) {
    const gedet_problem *problem = context;
    const int n = extent_at(problem->n, group->blocks[0]);
    lane_homes homes;
    find_matrices(&homes, problem->a, group);
    const lane_view a = gather_op(&scratch, &homes, SHOAL_NO_TRANS, n, n);
    lane_product product = {in_every_lane(1), broadcast_integer(0), broadcast_integer(-1)};
    scale_rows(a, &product);
    for (int k = 0; k < n; k++) {
        prefetch_column(&homes, k, n);
        eliminate(a, k, &product);
    }
    const lane_set refused = lanes_where(~product.is_sure);
    for (int lane = 0; !refused && lane < group->count; lane++)
        store_determinant(
            problem, group->blocks[lane],
            scalar_of(real_parts(product.fraction)[lane], imaginary_parts(product.fraction)[lane]),
            (int)product.exponent[lane]);
    return refused;
}

static size_t geinvdet_bytes(const void *context, int64_t block) {
    const geinv_problem inversion = geinv_within(context);
    return extent_at(inversion.n, block) <= GEDET_IN_LANES
               ? LEVELED(geinv_lanes).scratch_bytes(&inversion, block)
               : 0;
}

/* Where the inversion turns a block down, the determinants are only written again. */
static lane_set invert_with_determinants(const void *context, const block_group *group, void *scratch) {
    const gedet_problem determinants = gedet_within(context);
    const geinv_problem inversion = geinv_within(context);
    const lane_set refused = determinants.det ? find_determinants(&determinants, group, scratch) : 0;
    return refused ? refused : LEVELED(geinv_lanes).solve(&inversion, group, scratch);
}

const lane_kernel LEVELED(gedet_lanes) = {LANES, gedet_bytes, find_determinants};
const lane_kernel LEVELED(geinvdet_lanes) = {LANES, geinvdet_bytes, invert_with_determinants};
