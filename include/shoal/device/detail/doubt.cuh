// When a solve or an inverse doubts its block.
//
// Partial pivoting goes by the rows as they are. It has served as well as on equilibrated rows if no pivot
// was tiny for its row, no entry of U huge for it, and no multiplier large for its two rows. These tests are
// generous, and they may depend on the block's scales. Sizes are compared by their leading bits.
#pragma once

#include <shoal/device/detail/scalar.cuh>
#include <shoal/device/detail/thresholds.h>

namespace shoal {

template <class T> struct Doubt {
    static constexpr int octave = SHOAL_OCTAVE(is_single<T>), bits_of_one = SHOAL_BITS_OF_ONE(is_single<T>);

    // Of the larger part.
    static SHOAL_DEVICE int size_bits(T value) {
        const int re = bits_of(real_part(value)), im = bits_of(imaginary_part(value));
        return is_complex<T> && im > re ? im : re;
    }

    // Zero is, and so are infinity and NaN.
    static SHOAL_DEVICE bool is_extreme(int bits) { return exceeds(bits - bits_of_one, ordinary_reach); }

    // Two rows that are each near a third have a ratio that is not extreme. Otherwise a multiplier could
    // underflow, or an inverse's rows overflow before they are divided by their pivots.
    static SHOAL_DEVICE bool are_far_apart(int bits, int other_bits) {
        return exceeds(bits - other_bits, ordinary_reach / 2);
    }

    static SHOAL_DEVICE int harmless_octaves(int steps) { return SHOAL_HARMLESS_OCTAVES(steps); }

    static SHOAL_DEVICE int growth_bits(int steps) { return SHOAL_GROWTH_OCTAVES(steps) * octave; }

    static SHOAL_DEVICE bool has_grown(int bits, int scale, int steps) {
        return bits - scale > growth_bits(steps);
    }

    static SHOAL_DEVICE bool is_huge_in_inverse(int64_t bits, int lightest_scale) {
        return bits + lightest_scale >
               int64_t{bits_of_one} * 2 + SHOAL_INVERSE_OCTAVES(is_single<T>) * octave;
    }

    // How far a pivot is below the most that it may grow to in a row of that scale. One that is above wraps
    // around, so the greatest headroom shows both faults.
    static SHOAL_DEVICE unsigned headroom(int pivot, int scale, int most_steps) {
        return static_cast<unsigned>(scale) + growth_bits(most_steps) - pivot;
    }

    // Notes a step whose pivot has that headroom. `keys` have the leading bits of its column in a lane's
    // rows, and `needed` the least scale at which each row's multipliers are harmless. A sum that wraps comes
    // from a block that is doubted anyway.
    template <int Rows>
    static SHOAL_DEVICE void watch_step(unsigned headroom, const int (&keys)[Rows], unsigned &most_headroom,
                                        int (&needed)[Rows]) {
        most_headroom = larger(most_headroom, headroom);
        SHOAL_UNROLL
        for (int r = 0; r < Rows; r++)
            needed[r] = larger(needed[r], static_cast<int>(keys[r] + headroom));
    }

    static SHOAL_DEVICE bool is_doubtful_pivot(unsigned headroom, int steps, int most_steps) {
        const R share = R(steps) * R(SHOAL_SURE_SHARE_PER_STEP(is_single<T>));
        const int least_sure = bits_of(smaller(R(SHOAL_ALWAYS_SURE_SHARE), share)) - bits_of_one;
        return headroom > static_cast<unsigned>(growth_bits(most_steps) - least_sure);
    }

private:
    using R = Real<T>;
    static constexpr unsigned ordinary_reach = SHOAL_ORDINARY_OCTAVES(is_single<T>) * octave;

    // In either direction.
    static SHOAL_DEVICE bool exceeds(int difference, unsigned reach) {
        return static_cast<unsigned>(difference) + reach > 2 * reach;
    }

    static SHOAL_DEVICE int bits_of(R value) { return high_word(value) & largest_int; }
};

} // namespace shoal
