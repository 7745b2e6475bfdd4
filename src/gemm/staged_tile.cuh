// A tile of C that a CTA sums on the FP64 tensor cores, from slices in shared memory. Single precision is
// summed in double there and rounded once, which is faster than FP32 arithmetic on such cards, and more
// accurate.
#pragma once

#include "cuda/fragments.cuh"
#include "gemm/slices.cuh"

namespace shoal {

template <class T, class Tuning, class Kind = Product<T>> struct StagedTile {
    using Tiles = typename Kind::template Tiles<Tuning::rows, Tuning::columns>;
    static constexpr int depth = Tuning::depth, stages = Tuning::stages;
    static constexpr int warps = Tuning::warps_down * Tuning::warps_across, threads = warps * warp_size;
    static constexpr int resident_ctas = Tuning::resident_ctas, units_per_cta = 1;
    static_assert(depth % 8 == 0 && stages > 1);

    struct Stage {
        StagedSlice<T, Tuning::rows, depth> a;
        StagedSlice<T, Tuning::columns, depth> b;
    };

    // A thread's part in fetching one tile's slices.
    template <Orientation Left, Orientation Right> struct Feed {
        SliceFetcher<T, Tuning::rows, depth, threads, Left> left;
        SliceFetcher<T, Tuning::columns, depth, threads, Right> right;

        SHOAL_DEVICE explicit Feed(const Product<T> &product)
            : left(product.a), right(product.b.transposed()) {}

        SHOAL_DEVICE void start_next(Stage &stage, int terms) {
            left.start_next(stage.a, terms), right.start_next(stage.b, terms);
        }
    };

    // Roughly the time for an average tile: what its warps with entries multiply, and what is fetched.
    static double tile_cost(const gemm_problem &problem) {
        constexpr int fetch_weight = std::is_same_v<T, double> ? 32 : 16;
        const auto covered = [](int count, int unit) {
            return static_cast<double>(divide_rounding_up(int64_t{count}, unit) * unit);
        };
        // In a small complex product, a tile takes as long whether or not all its warps have entries.
        if (is_complex<T> && std::max(problem.m.bound, problem.n.bound) <= 112)
            return covered(problem.k.bound, depth) * 2 * Tuning::rows * Tuning::columns;
        const double entries = covered(problem.m.bound, Tuning::rows / Tuning::warps_down) *
                               covered(problem.n.bound, Tuning::columns / Tuning::warps_across) /
                               static_cast<double>(std::max<int64_t>(Tiles::per_block(problem), 1));
        return covered(problem.k.bound, depth) * (entries + fetch_weight * (Tuning::rows + Tuning::columns));
    }

    // For a multiprocessor's share of the batch, since a few products are better cut into small tiles. Each
    // wave of tiles also waits for its slices. The steps of a factorisation whose bits must not depend on the
    // batch count, which have at most 64 terms, go as in a long batch.
    static double cost(const gemm_problem &problem, int multiprocessors) {
        constexpr double wait_for_memory = 2e5;
        const double batch =
            problem.is_step && problem.k.bound <= 64 ? 1e9 : static_cast<double>(problem.batch.count);
        const double tiles =
            std::ceil(static_cast<double>(Tiles::per_block(problem)) * batch / multiprocessors);
        const double waits =
            std::ceil(tiles / resident_ctas) * std::max(problem.k.bound / (depth * (stages - 1.0)), 1.0);
        return std::hypot(tiles * tile_cost(problem), waits * wait_for_memory);
    }
};

// One warp's part of the tile.
template <class T, class Tuning> class WarpSums {
public:
    SHOAL_DEVICE WarpSums(int warp_row, int warp_column)
        : first_row(warp_row * down * 8), first_column(warp_column * across * 8) {}

    template <class Kind> SHOAL_DEVICE bool has_entries(const Kind &product) const {
        return product.needs(first_row, first_column, down * 8);
    }

    // Adds the stage's terms from `First` to before `End`.
    template <int First = 0, int End = Tuning::depth, class Feed, class Stage>
    SHOAL_DEVICE void add(const Product<T> &product, const Feed &feed, const Stage &stage) {
        const Matrix<const T> left = feed.left.view(stage.a, first_row + g, t),
                              right = feed.right.view(stage.b, first_column + g, t);
        const auto entry = [](const Matrix<const T> &slice, int row, int term, bool conjugated) {
            const T &value = slice.data[row * slice.row_step + term * slice.column_step];
            struct alignas(sizeof(T)) Word {
                T entry;
            };
            return converted<Wide>(
                conjugate_if(conjugated, Word(reinterpret_cast<const Word &>(value)).entry));
        };
        SHOAL_UNROLL
        for (int term = First; term < End; term += 4 * fours) {
            Wide a[down / 2][2 * fours];
            SHOAL_UNROLL
            for (int i = 0; i < down; i++) {
                SHOAL_UNROLL
                for (int f = 0; f < fours; f++)
                    a[i / 2][i % 2 + 2 * f] = entry(left, 8 * i, term + 4 * f, product.conjugates_a);
            }
            SHOAL_UNROLL
            for (int j = 0; j < across; j++) {
                Wide b[fours];
                SHOAL_UNROLL
                for (int f = 0; f < fours; f++)
                    b[f] = entry(right, 8 * j, term + 4 * f, product.conjugates_b);
                auto &even = sums[2 * j], &odd = sums[2 * j + 1];
                SHOAL_UNROLL
                for (int i = 0; i < down; i += 2) {
                    if constexpr (fours == 2)
                        mma_16x8x8(even[i], odd[i], even[i + 1], odd[i + 1], a[i / 2], b);
                    else
                        mma_16x8x4(even[i], odd[i], even[i + 1], odd[i + 1], a[i / 2][0], a[i / 2][1], b[0]);
                }
            }
        }
    }

    template <class Kind> SHOAL_DEVICE void store(const Kind &product) const {
        T rounded[2 * across][down];
        SHOAL_UNROLL
        for (int j = 0; j < 2 * across; j++) {
            SHOAL_UNROLL
            for (int i = 0; i < down; i++)
                rounded[j][i] = converted<T>(sums[j][i]);
        }
        product.store(
            product.c, rounded, first_row + g, first_column + 2 * t, [](int i) { return 8 * i; },
            [](int j) { return j / 2 * 8 + j % 2; });
    }

private:
    using Wide = Multiplied<T, true>;
    static constexpr int down = Tuning::rows / Tuning::warps_down / 8,
                         across = Tuning::columns / Tuning::warps_across / 8,
                         fours = Tuning::terms_at_once / 4;
    static_assert(down % 2 == 0);

    const int first_row, first_column;
    const int g = lane_index() / 4, t = lane_index() % 4;
    Wide sums[2 * across][down] = {};
};

} // namespace shoal
