// The choice of kernel for CSR and BSR matrices.
#include "sparse/matrix/bsr_product.cuh"
#include "sparse/matrix/bsr_vectors.cuh"
#include "sparse/matrix/csr_product.cuh"
#include "sparse/matrix/csr_structured.cuh"
#include "sparse/matrix/csr_vectors.cuh"
#include "sparse/matrix/matrix_tuning.cuh"
#include "sparse/matrix/row_pass_kernel.cuh"
#include "sparse/matrix/sliced_product.cuh"
#include "sparse/matrix/tiled_product.cuh"
#include "sparse/matrix/value_steps.h"
#include "sparse/vector_steps.h"

using namespace shoal;

static bool goes_by_rows(const sparse_view &matrix) {
    return matrix.is_regular && !matrix.origin;
}

template <class Use> static shoal_status with_csr_row(const sparse_view &matrix, Use use) {
    return tuning::with_row(tuning::Csr{}, divide_rounding_up(matrix.entries, matrix.rows), use);
}

static bool reads_blocks_by_rows(const sparse_view &matrix) {
    return matrix.blocks_are_row_major && matrix.block_size > tuning::largest_row_major_by_columns;
}

// Each warp stores one, which must cost far less than reading its rows of x and y again.
int64_t TYPED(dot_parts_cuda)(const sparse_view *matrix) {
    int64_t warps = matrix->cut_row_count ? 0 : matrix->chunk_count;
    if (matrix->block_size > 1 && !reads_blocks_by_rows(*matrix))
        tuning::with_row(tuning::BsrColumns<scalar>{}, matrix->block_size, [&](auto row) {
            warps = typename BsrByColumns<scalar, decltype(row)>::Problem({*matrix, {}, false}).units();
            return SHOAL_SUCCESS;
        });
    if (matrix->block_size == 1 && goes_by_rows(*matrix))
        with_csr_row(*matrix, [&](auto row) {
            warps = divide_rounding_up(matrix->rows, warp_size / decltype(row)::lanes);
            return SHOAL_SUCCESS;
        });
    return warps * tuning::fewest_rows_for_a_dot <= int64_t{matrix->rows} * matrix->block_size ? warps : 0;
}

static shoal_status multiply_chunks(const routine_call *call, const chunk_product<scalar> &product) {
    using Row = tuning::CsrChunks<scalar>;
    const int chunks = product.matrix.chunk_count;
    const int turns = divide_rounding_up(chunks, int64_t{call->queue->gpu.multiprocessors} *
                                                     Row::resident_warps * tuning::waves_of_chunks);
    return launch<CsrByChunks<scalar, Row>>(call, {product, turns},
                                            all_blocks(divide_rounding_up(chunks, turns)));
}

// Follows a launch over the chunks, which had that status.
static shoal_status joining_pieces(const routine_call *call, const chunk_product<scalar> &product,
                                   shoal_status status) {
    return status ? status
                  : launch<JoinCutRows<scalar>>(call, product, all_blocks(product.matrix.cut_row_count),
                                                product.vectors.count);
}

static shoal_status multiply_chunks_with_vectors(const routine_call *call,
                                                 const chunk_product<scalar> &product) {
    return tuning::with_row(tuning::CsrVectors<scalar>{}, product.vectors.count, [&](auto row) {
        using Kernel = CsrWithVectors<scalar, decltype(row)>;
        return in_passes<scalar, scalar>(
            call, product.vectors, product.matrix.columns, CopyOrder::plain,
            [](int count) { return 1 << bits_for(larger(count, Kernel::Vectors)); },
            [&](const product_vectors &vectors, const scalar *x, int width) {
                typename Kernel::Problem pass = {product, x, bits_for(width / Kernel::Vectors)};
                pass.vectors = vectors;
                return joining_pieces(
                    call, pass,
                    launch<Kernel>(call, pass, all_blocks(pass.matrix.chunk_count), 1, pass.bytes()));
            });
    });
}

static shoal_status multiply_structured(const routine_call *call, const sparse_product &product) {
    return tuning::with_row(tuning::CsrStructured<scalar>{}, product.vectors.count, [&](auto row) {
        using Kernel = StructuredCsr<scalar, decltype(row)>;
        return launch<Kernel>(call, product,
                              all_blocks(divide_rounding_up(product.matrix.rows, Kernel::rows_per_warp)),
                              Kernel::panels(product));
    });
}

static shoal_status multiply_csr(const routine_call *call, const sparse_product &product) {
    const sparse_view &matrix = product.matrix;
    const int count = product.vectors.count;
    if (count == 1 && goes_by_rows(matrix))
        return with_csr_row(matrix, [&](auto row) {
            return launch<CsrByRows<scalar, decltype(row)>>(call, product, all_blocks(matrix.rows));
        });
    if (goes_by_rows(matrix) && matrix.is_structured &&
        matrix.entries <= int64_t{matrix.rows} * tuning::longest_mean_structured_row(count))
        return multiply_structured(call, product);
    const auto enqueue = [&](void *piece_sums) {
        const chunk_product<scalar> chunked = {product, static_cast<scalar *>(piece_sums)};
        return count > 1 ? multiply_chunks_with_vectors(call, chunked)
                         : joining_pieces(call, chunked, multiply_chunks(call, chunked));
    };
    const size_t bytes = sizeof(scalar) * matrix.piece_count * smaller(count, most_vectors);
    return bytes ? with_scratch(call, bytes, enqueue) : enqueue(nullptr);
}

template <class Kernel>
static shoal_status multiply_blocks(const routine_call *call, const sparse_product &product) {
    const typename Kernel::Problem problem(product);
    return launch<Kernel>(call, problem, all_blocks(problem.units()));
}

static shoal_status multiply_blocks_with_vectors(const routine_call *call, const sparse_product &product) {
    const auto use = [&](auto row) {
        using Kernel = BsrWithVectors<scalar, decltype(row)>;
        const typename Kernel::Problem problem(product);
        return launch<Kernel>(call, problem, all_blocks(problem.ctas_per_panel()), problem.panels);
    };
    const int side = product.matrix.block_size;
    return product.vectors.count > 16 ? tuning::with_row(tuning::BsrManyVectors<scalar>{}, side, use)
                                      : tuning::with_row(tuning::BsrVectors<scalar>{}, side, use);
}

shoal_status TYPED(sparse_multiply_cuda)(const routine_call *call, const sparse_product *problem) {
    const sparse_view &matrix = problem->matrix;
    if (matrix.block_size == 1)
        return multiply_csr(call, *problem);
    if (problem->vectors.count > 1)
        return multiply_blocks_with_vectors(call, *problem);
    if (reads_blocks_by_rows(matrix))
        return tuning::with_row(tuning::BsrRows{}, matrix.block_size, [&](auto row) {
            return multiply_blocks<BsrByRows<scalar, decltype(row)>>(call, *problem);
        });
    return tuning::with_row(tuning::BsrColumns<scalar>{}, matrix.block_size, [&](auto row) {
        return multiply_blocks<BsrByColumns<scalar, decltype(row)>>(call, *problem);
    });
}

shoal_status TYPED(sliced_multiply_cuda)(const routine_call *call, const sliced_product *problem) {
    return tuning::with_row(tuning::Sliced<scalar>{}, problem->vectors.count, [&](auto row) {
        using Kernel = SlicedProduct<scalar, decltype(row)>;
        return launch<Kernel>(call, *problem, all_blocks(slices_of(problem->matrix.rows)),
                              Kernel::panels(*problem));
    });
}

template <int Bytes>
static shoal_status multiply_tiles(const routine_call *call, const tiled_product &product) {
    const block_set bands = all_blocks(product.matrix.bands);
    if (product.vectors.count == 1)
        return launch<TilesWithOneVector<scalar, Bytes, tuning::TilesOneVector<scalar>>>(call, product,
                                                                                         bands);
    return tuning::with_row(tuning::TilesVectors<scalar, Bytes>{}, product.vectors.count, [&](auto row) {
        using Kernel = TilesWithVectors<scalar, Bytes, decltype(row)>;
        using Copied = typename Kernel::Copied;
        return in_passes<scalar, Copied>(
            call, product.vectors, product.matrix.columns, CopyOrder::staggered,
            [](int count) { return divide_rounding_up(count, Kernel::Vectors) * Kernel::Vectors; },
            [&](const product_vectors &vectors, const Copied *x, int width) {
                const typename Kernel::Problem problem = {{product.matrix, vectors}, x, width};
                return launch<Kernel>(call, problem,
                                      all_blocks(divide_rounding_up(bands.count, Kernel::warps)),
                                      problem.panels());
            });
    });
}

shoal_status TYPED(tiled_multiply_cuda)(const routine_call *call, const tiled_product *problem) {
    const int bytes = bytes_in_storage(problem->matrix.storage, sizeof(real));
    return bytes == 2   ? multiply_tiles<2>(call, *problem)
           : bytes == 4 ? multiply_tiles<4>(call, *problem)
                        : multiply_tiles<sizeof(real)>(call, *problem);
}

template <bool FindsResidual>
static shoal_status launch_row_pass(const routine_call *call, const row_pass &pass) {
    using Kernel = RowPass<scalar, tuning::row_pass_lanes, FindsResidual>;
    return launch<Kernel>(call, pass, all_blocks(Kernel::units(pass.matrix)));
}

shoal_status TYPED(pass_over_rows_cuda)(const routine_call *call, const row_pass *pass) {
    return pass->x ? launch_row_pass<true>(call, *pass) : launch_row_pass<false>(call, *pass);
}
