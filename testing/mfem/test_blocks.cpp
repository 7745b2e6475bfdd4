// Each operation on random blocks, and what the class refuses.
#include "checks.hpp"

#include <functional>

using mfem::DenseTensor;
using mfem::Vector;
using Op = mfem::BatchedLinAlg::Op;

static DenseTensor random_blocks(int m, int n, int count) {
    DenseTensor A(m, n, count);
    fill_randomly(A.HostWrite(), A.TotalSize(), 1);
    return A;
}

// Well conditioned, with the large entries off the diagonal, so that every column needs a pivot.
static DenseTensor blocks_that_pivot(int n, int count) {
    DenseTensor A = random_blocks(n, n, count);
    for (int e = 0; e < count; e++)
        for (int j = 0; j < n; j++)
            A((j + e) % n, j, e) += mfem::real_t(2 * n);
    return A;
}

TEST(products_match_the_native_ones) {
    const int count = 67, shapes[][2] = {{1, 1}, {3, 3}, {4, 7}, {27, 8}, {40, 40}};
    for (const auto &shape : shapes)
        for (const int columns : {1, 3})
            for (const Op op : {Op::N, Op::T}) {
                const DenseTensor A = random_blocks(shape[0], shape[1], count);
                const Vector x = random_vector(shape[op == Op::N] * columns * count, 2);
                Vector y = random_vector(shape[op == Op::T] * columns * count, 3), expected(y);
                ours.AddMult(A, x, y, 0.75, -2, op);
                native().AddMult(A, x, expected, 0.75, -2, op);
                expect_near(y, expected, 20);

                y = std::numeric_limits<mfem::real_t>::quiet_NaN();
                op == Op::N ? ours.Mult(A, x, y) : ours.MultTranspose(A, x, y);
                native().AddMult(A, x, expected, 1, 0, op);
                expect_near(y, expected, 20);
            }
}

TEST(factors_and_pivots_match_the_native_ones) {
    for (const int n : {1, 2, 5, 16, 27, 64, 125}) {
        const DenseTensor A = blocks_that_pivot(n, 35);
        DenseTensor LU(A), native_LU(A);
        mfem::Array<int> P, native_P;
        ours.LUFactor(LU, P);
        native().LUFactor(native_LU, native_P);
        assert_int_equal(P.Size(), native_P.Size());
        assert_memory_equal(P.HostRead(), native_P.HostRead(), P.Size() * sizeof(int));
        expect_near(LU, native_LU, 50);
        compare_solves(A, 1, 50);
        compare_solves(A, 4, 50);
    }
}

TEST(empty_batches_and_sums_work) {
    DenseTensor none(3, 3, 0);
    Vector empty, y = random_vector(6, 1), expected(y);
    mfem::Array<int> P(2);
    ours.Mult(none, empty, empty);
    ours.Invert(none);
    ours.LUFactor(none, P);
    ours.LUSolve(none, P, empty);
    assert_int_equal(P.Size(), 0);
    shoal::MfemBatchedLinAlg(ours).AddMult(DenseTensor(3, 0, 2), empty, y, 1, 2);
    expected *= 2;
    expect_near(y, expected, 0);
}

#ifdef MFEM_USE_EXCEPTIONS
static void expect_error(const std::function<void()> &call, const char *text) {
    std::string message = "nothing";
    mfem::set_error_action(mfem::MFEM_ERROR_THROW);
    try {
        call();
    } catch (const mfem::ErrorException &error) {
        message = error.what();
    }
    if (message.find(text) == std::string::npos)
        fail_msg("the call said %s, without \"%s\"", message.c_str(), text);
}

TEST(faults_are_named) {
    DenseTensor A = blocks_that_pivot(3, 5), wide = random_blocks(2, 3, 5);
    Vector x = random_vector(15, 1), odd = random_vector(16, 1);
    mfem::Array<int> P, few(4);
    expect_error([&] { ours.Mult(A, odd, x); }, "x has 16 entries");
    expect_error([&] { ours.Mult(A, x, odd); }, "but need 15 and 15");
    expect_error([&] { ours.Mult(A, x, x); }, "overlap");
    expect_error([&] { ours.Invert(wide); }, "2 x 3, but must be square");
    expect_error([&] { ours.LUFactor(wide, P); }, "must be square");
    expect_error([&] { ours.LUSolve(A, few, x); }, "P has 4 pivots");
    expect_error([] { const shoal::MfemBatchedLinAlg refused(-1); }, "host_threads is -1");

    mfem::real_t *fourth = A.HostReadWrite() + 27;
    std::fill(fourth, fourth + 9, 1);
    DenseTensor singular(A);
    expect_error([&] { ours.LUFactor(singular, P); }, "block 3 is singular");
    expect_error([&] { ours.Invert(A); }, "block 3 is singular");
}
#else
TEST(faults_are_named) {
    skip(); // Without exceptions, MFEM's errors end the program.
}
#endif
