// Shoal behind MFEM's interface for batched linear algebra. MFEM's list of back ends is closed, so callers
// make one of these and use it directly. It needs MFEM 4.8 or later.
#ifndef SHOAL_MFEM_HPP
#define SHOAL_MFEM_HPP

#include <mfem.hpp>
#include <shoal/shoal.h>

#if MFEM_VERSION < 40800
#error "shoal_mfem.hpp needs MFEM 4.8 or later"
#elif MFEM_VERSION < 40900 && defined(MFEM_USE_CUDA)
#if __has_include(<mfem/general/forall.hpp>)
#include <mfem/general/forall.hpp>
#else
#include <general/forall.hpp>
#endif
#endif

#include <algorithm>
#include <memory>

#ifdef MFEM_USE_SINGLE
#define SHOAL_MFEM_TYPED(routine) shoal_s##routine
#else
#define SHOAL_MFEM_TYPED(routine) shoal_d##routine
#endif

namespace shoal {
namespace mfem_detail {

// Where MFEM's native back end starts to count its pivots. Shoal's start at 1.
constexpr int first_pivot = MFEM_VERSION < 40900 ? 0 : 1;

inline void add_to_pivots(bool on_gpu, int count, const int *from, int *to, int change) {
#if MFEM_VERSION < 40900 && defined(MFEM_USE_CUDA)
    mfem::forall_switch(on_gpu, count, [=] MFEM_HOST_DEVICE(int i) { to[i] = from[i] + change; });
#else
    static_cast<void>(on_gpu);
    for (int i = 0; i < count; i++)
        to[i] = from[i] + change;
#endif
}

inline void check(shoal_status status) {
    MFEM_VERIFY(status == SHOAL_SUCCESS, shoal_last_error());
}

// A queue with room for integers. Unlike MFEM's arrays, that room may outlive mfem::Device.
class Worker {
public:
    Worker(int gpu, int host_threads) : device(gpu), threads(host_threads) {
        check(on_gpu() ? shoal_queue_create_cuda(&queue, device, nullptr)
                       : shoal_queue_create_host(&queue, threads));
    }
    Worker(const Worker &) = delete;
    Worker &operator=(const Worker &) = delete;
    ~Worker() {
        shoal_free(queue, room);
        shoal_queue_destroy(queue);
    }

    bool on_gpu() const { return device >= 0; }

    int *integers(int count) {
        if (count > capacity) {
            capacity = 0;
            shoal_free(queue, room);
            check(shoal_malloc(queue, &room, sizeof(int) * count));
            capacity = count;
        }
        return static_cast<int *>(room);
    }

    void check_blocks(const int *info, int count, const char *fault) const {
        int64_t block = -1;
        check(shoal_find_failure(queue, info, count, &block));
        MFEM_VERIFY(block < 0, "Shoal: block " << block << fault);
    }

    const int device, threads; // the device is -1 on the host
    shoal_queue queue = nullptr;

private:
    void *room = nullptr;
    int capacity = 0;
};

} // namespace mfem_detail

// It works on MFEM's GPU and stream while mfem::Device uses CUDA, and otherwise on the host. An object serves
// one thread at a time. Failures are MFEM's errors, which abort or throw as the program has chosen.
class MfemBatchedLinAlg : public mfem::BatchedLinAlgBase {
public:
    // As many host threads as MFEM has: OpenMP's default with its "omp" device, and otherwise one.
    MfemBatchedLinAlg() = default;

    // 0 is OpenMP's default.
    explicit MfemBatchedLinAlg(int host_threads) : chosen_threads(host_threads) {
        MFEM_VERIFY(host_threads >= 0,
                    "Shoal: host_threads is " << host_threads << ", but must be 0 or more");
    }

    // A copy makes its own queue and scratch.
    MfemBatchedLinAlg(const MfemBatchedLinAlg &other) : chosen_threads(other.chosen_threads) {}

    MfemBatchedLinAlg &operator=(const MfemBatchedLinAlg &other) {
        chosen_threads = other.chosen_threads;
        return *this;
    }

    void AddMult(const mfem::DenseTensor &A, const mfem::Vector &x, mfem::Vector &y, mfem::real_t alpha = 1,
                 mfem::real_t beta = 1, Op op = Op::N) const override {
        const int m = A.SizeI(), n = A.SizeJ(), count = A.SizeK();
        const int x_rows = op == Op::T ? m : n, y_rows = op == Op::T ? n : m;
        const int columns = x_rows ? columns_in("x", x, x_rows, count) : columns_in("y", y, y_rows, count);
        const int64_t x_stride = int64_t(x_rows) * columns, y_stride = int64_t(y_rows) * columns;
        MFEM_VERIFY(x.Size() == x_stride * count && y.Size() == y_stride * count,
                    "Shoal: x and y have " << x.Size() << " and " << y.Size() << " entries, but need "
                                           << x_stride * count << " and " << y_stride * count);
        if (y.Size() == 0)
            return;
        const bool on_gpu = follow_device();
        const shoal_trans trans = op == Op::T ? SHOAL_TRANS : SHOAL_NO_TRANS;
        const mfem::real_t *blocks = A.Read(on_gpu), *from = x.Read(on_gpu);
        mfem::real_t *to = beta == 0 ? y.Write(on_gpu) : y.ReadWrite(on_gpu);
        // gemv, as in the BLAS, does not scale y where the sum is empty.
        if (columns == 1 && x_rows > 0)
            mfem_detail::check(SHOAL_MFEM_TYPED(gemv_strided)(worker->queue, trans, m, n, alpha, blocks, m,
                                                              int64_t(m) * n, from, 1, x_stride, beta, to, 1,
                                                              y_stride, count));
        else
            mfem_detail::check(SHOAL_MFEM_TYPED(gemm_strided)(
                worker->queue, trans, SHOAL_NO_TRANS, y_rows, columns, x_rows, alpha, blocks, std::max(m, 1),
                int64_t(m) * n, from, std::max(x_rows, 1), x_stride, beta, to, y_rows, y_stride, count));
    }

    // A block that is singular, singular to rounding or not finite is an error that names the block.
    void Invert(mfem::DenseTensor &A) const override {
        const int n = size_of_square(A), count = A.SizeK();
        if (A.TotalSize() == 0)
            return;
        const bool on_gpu = follow_device();
        mfem::real_t *blocks = A.ReadWrite(on_gpu);
        int *info = worker->integers(count);
        mfem_detail::check(SHOAL_MFEM_TYPED(geinv_strided)(worker->queue, n, blocks, n, int64_t(n) * n,
                                                           blocks, n, int64_t(n) * n, info, count));
        worker->check_blocks(info, count, " is singular, singular to rounding or not finite");
    }

    // The pivots count as the native back end's do, so either can solve with the other's factors. A pivot of
    // zero is an error that names the block.
    void LUFactor(mfem::DenseTensor &A, mfem::Array<int> &P) const override {
        const int n = size_of_square(A), count = A.SizeK();
        P.SetSize(n * count);
        if (P.Size() == 0)
            return;
        const bool on_gpu = follow_device();
        int *pivots = P.Write(on_gpu);
        int *info = worker->integers(count);
        mfem_detail::check(SHOAL_MFEM_TYPED(getrf_strided)(worker->queue, n, n, A.ReadWrite(on_gpu), n,
                                                           int64_t(n) * n, pivots, n, info, count));
        if (mfem_detail::first_pivot == 0)
            mfem_detail::add_to_pivots(on_gpu, P.Size(), pivots, pivots, -1);
        worker->check_blocks(info, count, " is singular");
    }

    void LUSolve(const mfem::DenseTensor &LU, const mfem::Array<int> &P, mfem::Vector &x) const override {
        const int n = size_of_square(LU), count = LU.SizeK(), columns = columns_in("x", x, n, count);
        MFEM_VERIFY(P.Size() == n * count, "Shoal: P has " << P.Size() << " pivots, but needs " << n * count);
        if (x.Size() == 0)
            return;
        const bool on_gpu = follow_device();
        const int *pivots = P.Read(on_gpu);
        if (mfem_detail::first_pivot == 0) {
            int *from_one = worker->integers(P.Size());
            mfem_detail::add_to_pivots(on_gpu, P.Size(), pivots, from_one, 1);
            pivots = from_one;
        }
        mfem_detail::check(SHOAL_MFEM_TYPED(getrs_strided)(
            worker->queue, SHOAL_NO_TRANS, n, columns, LU.Read(on_gpu), n, int64_t(n) * n, pivots, n,
            x.ReadWrite(on_gpu), n, int64_t(n) * columns, count));
        // That reports bad pivots. On a GPU it would stall every solve, so their NaN results must tell.
        if (!on_gpu)
            mfem_detail::check(shoal_queue_sync(worker->queue));
    }

private:
    static int size_of_square(const mfem::DenseTensor &A) {
        MFEM_VERIFY(A.SizeI() == A.SizeJ(),
                    "Shoal: the blocks are " << A.SizeI() << " x " << A.SizeJ() << ", but must be square");
        return A.SizeI();
    }

    static int columns_in(const char *name, const mfem::Vector &vector, int rows, int count) {
        const int64_t column = int64_t(rows) * count;
        MFEM_VERIFY(column ? vector.Size() % column == 0 : vector.Size() == 0,
                    "Shoal: " << name << " has " << vector.Size() << " entries, which is no whole number of "
                              << "columns for " << count << " blocks of " << rows << " rows");
        return column ? int(vector.Size() / column) : 0;
    }

    // Returns whether the worker is on a GPU. A program may configure its device after making this object.
    bool follow_device() const {
        const int device = mfem::Device::Allows(mfem::Backend::CUDA_MASK) ? mfem::Device::GetId() : -1;
        const int own_threads = mfem::Device::Allows(mfem::Backend::OMP_MASK) ? 0 : 1;
        const int threads = chosen_threads < 0 ? own_threads : chosen_threads;
        if (!worker || worker->device != device || worker->threads != threads)
            worker.reset(new mfem_detail::Worker(device, threads)); // MFEM 4.8 allows C++11
        return worker->on_gpu();
    }

    int chosen_threads = -1;
    mutable std::unique_ptr<mfem_detail::Worker> worker;
};

} // namespace shoal

#undef SHOAL_MFEM_TYPED

#endif
