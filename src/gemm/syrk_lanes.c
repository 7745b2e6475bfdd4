/* Small syrk and herk, a block to each lane. */
#include "gemm/gemm.h"
#include "host/lanes.h"
#include "host/tuning.h"

static size_t syrk_bytes(const void *context, int64_t block) {
    const syrk_problem *problem = context;
    const int n = extent_at(problem->n, block), k = extent_at(problem->k, block);
    if (k == 0 || larger(n, k) > SYRK_IN_LANES)
        return 0;
    return lane_bytes(n, n) + (problem->trans == SHOAL_NO_TRANS ? lane_bytes(n, k) : lane_bytes(k, n));
}

/* beta old - term. With one product in each part, an entry and its mirror image round alike. */
static inline lanes updated(const lanes *old, real beta, lanes term) {
    return beta == 0 ? negated(term) : minus(times_real(*old, broadcast(beta)), term);
}

static lane_set update_group(const void *context, const block_group *group, void *scratch) {
    const syrk_problem *problem = context;
    const int n = extent_at(problem->n, group->blocks[0]), k = extent_at(problem->k, group->blocks[0]);
    const real alpha = real_part(unpack_scalar(problem->alpha)),
               beta = real_part(unpack_scalar(problem->beta));
    lane_homes a_homes, c_homes;
    find_matrices(&a_homes, problem->a, group);
    find_matrices(&c_homes, problem->c, group);
    const lane_view a = gather_op(&scratch, &a_homes, problem->trans, n, k), c = take_lanes(&scratch, n, n);
    const bool is_plain = problem->trans == SHOAL_NO_TRANS;
    if (beta != 0)
        gather(c, &c_homes);
    for (int j = 0; j < n; j++) {
        if (!is_plain || j < k)
            prefetch_column(&a_homes, j, is_plain ? n : k);
        prefetch_column(&c_homes, j, n);
        lanes factors[SYRK_IN_LANES], terms[SYRK_IN_LANES];
        for (int l = 0; l < k; l++)
            factors[l] = times_real(conjugate(*lane_entry(a, j, l)), broadcast(alpha));
        for (int i = j; i < n; i++)
            terms[i] = in_every_lane(0);
        const lane_view rows = lane_part(a, j, 0, n - j, k);
        LEVELED(subtract_in_lanes)(terms + j, 1, &rows, factors, 1);
        *lane_entry(c, j, j) = real_lanes(real_parts(updated(lane_entry(c, j, j), beta, terms[j])));
        for (int i = j + 1; problem->uplo != SHOAL_UPPER && i < n; i++)
            *lane_entry(c, i, j) = updated(lane_entry(c, i, j), beta, terms[i]);
        for (int i = j + 1; problem->uplo != SHOAL_LOWER && i < n; i++)
            *lane_entry(c, j, i) = updated(lane_entry(c, j, i), beta, conjugate(terms[i]));
    }
    if (problem->uplo == SHOAL_FULL)
        scatter(c, &c_homes);
    else
        LEVELED(scatter_triangle)(&c, problem->uplo, &c_homes);
    return 0;
}

const lane_kernel LEVELED(syrk_lanes) = {LANES, syrk_bytes, update_group};
