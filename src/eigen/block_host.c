#include "eigen/block_host.h"

/* Each factor is a normal number, since the caller's mode may take others as zero. The part that does not fit
 * in one comes first, so that a subnormal result is rounded once. */
void TYPED(scale_by_power_host)(scalar *entries, size_t count, int exponent) {
    const int longest_step = -ilogb((real)REAL_MIN);
    while (exponent != 0) {
        const int step = exponent % longest_step ? exponent % longest_step
                         : exponent < 0          ? -longest_step
                                                 : longest_step;
        const real factor = scalbn((real)1, step);
        for (size_t i = 0; i < count; i++)
            entries[i] *= factor;
        exponent -= step;
    }
}

bool TYPED(normalise_host)(matrix_view packed, int *exponent) {
    const size_t count = (size_t)packed.rows * (size_t)packed.columns;
    real largest = 0;
    for (size_t i = 0; i < count; i++) {
        if (!is_finite(packed.data[i]))
            return false;
        const real size = larger_part(packed.data[i]);
        largest = size > largest ? size : largest;
    }
    const int own = largest > 0 ? ilogb(largest) : 0;
    TYPED(scale_by_power_host)(packed.data, count, -own);
    *exponent += own;
    return true;
}
