// The second look at a doubted block of gels. second_look.cuh says what it is for.
#pragma once

#include "common/second_look.cuh"
#include "geqrf/gels_review.h"

namespace shoal {

// Real reflectors are Hermitian, so the careful path's code can apply them.
template <class T>
static SHOAL_COLD int judge_by_fast_qr(doubted_fit fit, Matrix<T> factors, T *taus, T *room) {
    static_assert(!is_complex<T>);
    if (sync_cta_any(has_own_doubtful_right_side(whole_cta(), &fit, 0)))
        return still_in_doubt;
    pivoted_qr qr = {};
    qr.factors = factors, qr.tau = taus, qr.short_vector = room, qr.long_vector = room + factors.columns;
    seek_dependence(whole_cta(), &qr);
    return judge_even_block(whole_cta(), fit.tall, nullptr, qr.long_vector, qr.short_vector, 0,
                            [&](int k) { return factors(k, k); });
}

// Returns the block's info, or still_in_doubt. `room` holds a row and a column.
template <class T>
SHOAL_DEVICE int look_again_at_qr(const doubted_fit &fit, const Matrix<T> &factors, T *taus, T *room) {
    if constexpr (takes_second_look<T>)
        return judge_by_fast_qr(fit, factors, taus, room);
    return still_in_doubt;
}

} // namespace shoal
