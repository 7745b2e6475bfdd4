/* Elimination of one plain system, step for step as in LAPACK's gtsv, whose info it therefore shares. */
#include "tridiag/host_system.h"

/* A row of U. Pivoting fills in its second superdiagonal. */
typedef struct {
    scalar diagonal, first, second;
} upper_row;

_Static_assert(sizeof(upper_row) == PLAIN_FACTOR_WIDTH * sizeof(scalar),
               "the scratch holds a row for each unknown");

/* Leaves U in `factor` and the transformed right-hand side in x. Returns the row of a zero pivot, or 0. */
static int eliminate(host_system system, bool may_pivot, upper_row *factor) {
    const int last = system.n - 1;
    upper_row row = {*element(system.diagonal, 0), last > 0 ? *element(system.upper, 0) : 0, 0};
    for (int i = 0; i < last; i++) {
        upper_row next = {*element(system.lower, i + 1), *element(system.diagonal, i + 1),
                          i + 1 < last ? *element(system.upper, i + 1) : 0};
        if (may_pivot && magnitude(next.diagonal) > magnitude(row.diagonal)) {
            const upper_row displaced = row;
            row = next;
            next = displaced;
            swap_scalars(element(system.x, i), element(system.x, i + 1));
        }
        if (row.diagonal == 0)
            return i + 1;
        const scalar multiplier = next.diagonal / row.diagonal;
        *element(system.x, i + 1) -= multiplier * *element(system.x, i);
        factor[i] = row;
        row = (upper_row){next.first - multiplier * row.first, next.second - multiplier * row.second, 0};
    }
    factor[last] = row;
    return row.diagonal == 0 ? system.n : 0;
}

/* Returns the row of an unknown that is not finite, or 0. */
static int substitute_back(const upper_row *factor, int n, vector_view x) {
    scalar below = 0, two_below = 0;
    for (int i = n - 1; i >= 0; i--) {
        const scalar solved =
            (*element(x, i) - factor[i].first * below - factor[i].second * two_below) / factor[i].diagonal;
        /* An infinite pivot would pass for an unknown of 0. */
        if (!is_finite(solved) || !is_finite(factor[i].diagonal))
            return i + 1;
        *element(x, i) = solved;
        two_below = below;
        below = solved;
    }
    return 0;
}

int TYPED(solve_plain_host)(host_system system, bool may_pivot, void *scratch) {
    const int info = eliminate(system, may_pivot, scratch);
    return info ? info : substitute_back(scratch, system.n, system.x);
}
