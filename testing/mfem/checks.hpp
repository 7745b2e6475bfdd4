// What the MFEM suites share. The peer is MFEM's native back end.
#ifndef TESTING_MFEM_CHECKS_HPP
#define TESTING_MFEM_CHECKS_HPP

#include <shoal_mfem.hpp>

#include <limits>

// After MFEM's headers, since cmocka's macros have short names.
extern "C" {
#include "support/random.h"
#include "support/tests.h"
}

constexpr double epsilon = std::numeric_limits<mfem::real_t>::epsilon();

inline const mfem::BatchedLinAlgBase &native() {
    return mfem::BatchedLinAlg::Get(mfem::BatchedLinAlg::NATIVE);
}

// It is made before mfem::Device and destroyed after it, as a user's static object would be.
extern const shoal::MfemBatchedLinAlg ours;

inline void fill_randomly(mfem::real_t *entries, int count, uint64_t seed) {
    random_source source = {seed};
    for (int i = 0; i < count; i++)
        entries[i] = mfem::real_t(random_real(&source));
}

inline mfem::Vector random_vector(int size, uint64_t seed) {
    mfem::Vector vector(size);
    fill_randomly(vector.HostWrite(), size, seed);
    return vector;
}

// Within `roundings` of the largest expected entry.
inline void expect_near(const mfem::real_t *found, const mfem::real_t *expected, int count,
                        double roundings) {
    double largest = 0;
    for (int i = 0; i < count; i++)
        largest = std::max(largest, std::abs(double(expected[i])));
    for (int i = 0; i < count; i++)
        if (!(std::abs(found[i] - expected[i]) <= roundings * epsilon * largest))
            fail_msg("number %d of %d is %.17g, not %.17g", i, count, found[i], expected[i]);
}

inline void expect_near(const mfem::Vector &found, const mfem::Vector &expected, double roundings) {
    assert_int_equal(found.Size(), expected.Size());
    expect_near(found.HostRead(), expected.HostRead(), found.Size(), roundings);
}

inline void expect_near(const mfem::DenseTensor &found, const mfem::DenseTensor &expected, double roundings) {
    expect_near(found.HostRead(), expected.HostRead(), found.TotalSize(), roundings);
}

// Each back end factors, and each solves with each one's factors. Then both invert.
inline void compare_solves(const mfem::DenseTensor &A, int columns, double roundings) {
    const mfem::Vector b = random_vector(A.SizeI() * columns * A.SizeK(), 5);
    const auto solution = [&](const mfem::BatchedLinAlgBase &factors, const mfem::BatchedLinAlgBase &solves) {
        mfem::DenseTensor LU(A);
        mfem::Array<int> P;
        mfem::Vector x(b);
        factors.LUFactor(LU, P);
        // The native back end does not bring x to the device.
        if (&solves == &native())
            x.ReadWrite();
        solves.LUSolve(LU, P, x);
        return x;
    };
    const mfem::Vector expected = solution(native(), native());
    expect_near(solution(ours, ours), expected, roundings);
    expect_near(solution(ours, native()), expected, roundings);
    expect_near(solution(native(), ours), expected, roundings);

    mfem::DenseTensor inverses(A), native_inverses(A);
    ours.Invert(inverses);
    native().Invert(native_inverses);
    expect_near(inverses, native_inverses, roundings);
}

#endif
