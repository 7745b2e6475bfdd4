// The range in which eigenvalues and singular values are sought. A block is scaled by a power of two, so that
// even fourth powers of its entries cannot overflow, and most of the range lies below them.
#pragma once

#include <shoal/device/detail/doubt.cuh>

namespace shoal {

// The info of a block that is not finite or does not converge.
constexpr int undecomposed = 1;

template <class T> struct SpectralRange {
    using R = Real<T>;

    static constexpr int top_exponent = is_single<T> ? 20 : 200; // of the largest entry
    static constexpr R rounding = R(is_single<T> ? 0x1p-24 : 0x1p-53);

    // A smaller entry counts as zero. It is far below the rounding of the largest entry.
    static constexpr R least_entry = R(is_single<T> ? 0x1p-50 : 0x1p-450),
                       least_square = least_entry * least_entry;

    // An iteration first seeks small values to their own precision. After its patient sweeps it settles for
    // that of the largest entry, and drops whatever has a square below `noise_square`. Jacobi counts all its
    // sweeps, and QR those for each value.
    static constexpr int patient_sweeps = 8, most_sweeps = 32;
    static constexpr R noise_square = R(is_single<T> ? 0x1p-8 : 0x1p294);

    // Whether an entry off the diagonal may be dropped, by its square and the two diagonal entries it
    // couples.
    static SHOAL_DEVICE bool is_negligible(R square, R first, R second, int sweeps, R tolerance = rounding) {
        return !(square > multiply_add(magnitude(first * second), tolerance * tolerance,
                                       sweeps < patient_sweeps ? least_square : noise_square));
    }
};

// Takes a block into that range. It needs two factors, since one could overflow.
template <class T> struct SpectralScale {
    using R = Real<T>;

    int exponent;
    bool is_finite;

    // Orders entries by their exponents, subnormal ones too. Zero has the lowest, which is 0.
    static SHOAL_DEVICE int octave_of(T entry) {
        const int plain = Doubt<T>::size_bits(entry) / Doubt<T>::octave;
        return plain > 0 ? plain + lift : Doubt<T>::size_bits(entry * two_to(lift)) / Doubt<T>::octave;
    }

    SHOAL_DEVICE explicit SpectralScale(int largest_octave)
        : exponent(SpectralRange<T>::top_exponent + bias + lift - largest_octave),
          is_finite(largest_octave <= 2 * bias + lift) {}

    template <class Value> SHOAL_DEVICE Value applied_to(Value value) const { return times(value, exponent); }
    template <class Value> SHOAL_DEVICE Value undone_in(Value value) const { return times(value, -exponent); }

private:
    static constexpr int bias = is_single<T> ? 127 : 1023, lift = 64;

    template <class Value> static SHOAL_DEVICE Value times(Value value, int power) {
        return value * two_to(power / 2) * two_to(power - power / 2);
    }

    static SHOAL_DEVICE R two_to(int power) {
        return bits_as<R>(static_cast<uint64_t>(power + bias) << (is_single<T> ? 23 : 52));
    }
};

} // namespace shoal
