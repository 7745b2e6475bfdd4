// Size classes of the QR family, measured on an NVIDIA H100 80GB HBM3.
#pragma once

#include "cuda/kept_kernels.cuh"
#include "cuda/tuning_fields.cuh"
#include <shoal/device/detail/scalar.cuh>

namespace shoal::tuning {

enum class RowLanes; // a block's lanes form a grid
enum class ColumnLanes;

template <auto... Fields> struct QrRow {
    static constexpr int size = field_or<Fields...>(UpTo{INT_MAX});
    static constexpr int row_lanes = field_or<Fields...>(RowLanes{1});
    static constexpr int column_lanes = field_or<Fields...>(ColumnLanes{1});
    static constexpr int warps = field_or<Fields...>(Warps{1});
    static constexpr int resident_warps = field_or<Fields...>(ResidentWarps{0}); // except in gels
    static constexpr int columns = field_or<Fields...>(Columns{size});
};

// Left to itself, the compiler would size a gels kernel's registers for the careful path. This many warps
// leave it what the fast path needs.
template <class T, class Tuning> constexpr int resident_gels_warps() {
    const int words =
        Tuning::size / Tuning::row_lanes * (Tuning::columns / Tuning::column_lanes) * sizeof(T) / sizeof(int);
    const int registers = words * 4 / 3 + (is_complex<T> ? 60 : 38);
    return std::min((2048 / registers + 1) / 4 * 4, Tuning::warps > 1 ? 40 : 32);
}

template <class... Larger>
using DoubleQrClassesWith =
    SizeClasses<QrRow<UpTo{2}, RowLanes{1}, ColumnLanes{1}, Warps{4}>,
                QrRow<UpTo{3}, RowLanes{1}, ColumnLanes{1}, Warps{2}>,
                QrRow<UpTo{4}, RowLanes{1}, ColumnLanes{1}, Warps{2}>,
                QrRow<UpTo{6}, RowLanes{1}, ColumnLanes{2}>, QrRow<UpTo{8}, RowLanes{1}, ColumnLanes{2}>,
                QrRow<UpTo{10}, RowLanes{1}, ColumnLanes{5}>, QrRow<UpTo{12}, RowLanes{1}, ColumnLanes{4}>,
                QrRow<UpTo{16}, RowLanes{1}, ColumnLanes{8}>, Larger...>;

// For gels and orgqr.
template <class T>
using AllQrClasses = std::conditional_t<
    is_complex<T>,
    SizeClasses<QrRow<UpTo{4}, RowLanes{1}, ColumnLanes{2}, Warps{2}>,
                QrRow<UpTo{8}, RowLanes{1}, ColumnLanes{4}>, QrRow<UpTo{12}, RowLanes{2}, ColumnLanes{4}>,
                QrRow<UpTo{16}, RowLanes{2}, ColumnLanes{8}>>,
    std::conditional_t<
        is_single<T>,
        SizeClasses<QrRow<UpTo{4}, RowLanes{1}, ColumnLanes{1}, Warps{2}>,
                    QrRow<UpTo{8}, RowLanes{1}, ColumnLanes{2}>, QrRow<UpTo{12}, RowLanes{1}, ColumnLanes{4}>,
                    QrRow<UpTo{16}, RowLanes{1}, ColumnLanes{8}>,
                    QrRow<UpTo{24}, RowLanes{2}, ColumnLanes{4}>,
                    QrRow<UpTo{32}, RowLanes{2}, ColumnLanes{16}>>,
        DoubleQrClassesWith<QrRow<UpTo{20}, RowLanes{2}, ColumnLanes{4}>,
                            QrRow<UpTo{24}, RowLanes{2}, ColumnLanes{4}>,
                            QrRow<UpTo{28}, RowLanes{4}, ColumnLanes{4}>,
                            QrRow<UpTo{32}, RowLanes{2}, ColumnLanes{16}, ResidentWarps{16}>>>>;

template <class T> using QrClasses = KeptClasses<T, AllQrClasses<T>, 12>;

// For tall blocks, in no order. The one with the fewest entries serves, unless a square of their height is
// smaller.
template <class... Wider>
using RealTallQrShapesWith = SizeClasses<QrRow<UpTo{16}, RowLanes{4}, ColumnLanes{1}, Warps{2}, Columns{4}>,
                                         QrRow<UpTo{32}, RowLanes{4}, ColumnLanes{1}, Columns{4}>, Wider...>;

template <class T>
using TallQrShapes = std::conditional_t<
    is_complex<T>, SizeClasses<QrRow<UpTo{32}, RowLanes{8}, ColumnLanes{1}, Warps{2}, Columns{4}>>,
    std::conditional_t<is_single<T>, RealTallQrShapesWith<>,
                       RealTallQrShapesWith<QrRow<UpTo{32}, RowLanes{4}, ColumnLanes{2}, Columns{12}>,
                                            QrRow<UpTo{64}, RowLanes{8}, ColumnLanes{2}, Columns{12}>>>>;

// geqrf has more classes than gels, whose kernels are twice the size. Beyond these, the unrolled steps
// outgrow the instruction cache and take twice as long.
template <class T>
using AllGeqrfClasses = ByPrecision<
    T,
    // s
    SizeClasses<QrRow<UpTo{2}, RowLanes{1}, ColumnLanes{1}, Warps{4}>,
                QrRow<UpTo{4}, RowLanes{1}, ColumnLanes{1}, Warps{2}>,
                QrRow<UpTo{8}, RowLanes{1}, ColumnLanes{2}>, QrRow<UpTo{12}, RowLanes{1}, ColumnLanes{4}>,
                QrRow<UpTo{16}, RowLanes{1}, ColumnLanes{8}>, QrRow<UpTo{20}, RowLanes{2}, ColumnLanes{4}>,
                QrRow<UpTo{24}, RowLanes{2}, ColumnLanes{4}>, QrRow<UpTo{28}, RowLanes{4}, ColumnLanes{4}>,
                QrRow<UpTo{32}, RowLanes{2}, ColumnLanes{8}>, QrRow<UpTo{40}, RowLanes{4}, ColumnLanes{8}>>,
    // d
    DoubleQrClassesWith<QrRow<UpTo{18}, RowLanes{2}, ColumnLanes{2}, Warps{2}>,
                        QrRow<UpTo{20}, RowLanes{1}, ColumnLanes{5}>,
                        QrRow<UpTo{24}, RowLanes{2}, ColumnLanes{4}, Warps{2}>,
                        QrRow<UpTo{28}, RowLanes{4}, ColumnLanes{4}, Warps{2}>,
                        QrRow<UpTo{32}, RowLanes{4}, ColumnLanes{8}, Warps{2}>>,
    // c
    SizeClasses<QrRow<UpTo{2}, RowLanes{1}, ColumnLanes{1}, Warps{4}>,
                QrRow<UpTo{4}, RowLanes{1}, ColumnLanes{2}, Warps{2}>,
                QrRow<UpTo{8}, RowLanes{1}, ColumnLanes{4}>, QrRow<UpTo{10}, RowLanes{1}, ColumnLanes{5}>,
                QrRow<UpTo{12}, RowLanes{2}, ColumnLanes{4}>, QrRow<UpTo{16}, RowLanes{2}, ColumnLanes{8}>,
                QrRow<UpTo{20}, RowLanes{4}, ColumnLanes{4}>, QrRow<UpTo{24}, RowLanes{4}, ColumnLanes{8}>,
                QrRow<UpTo{28}, RowLanes{4}, ColumnLanes{7}>>,
    // z
    SizeClasses<QrRow<UpTo{2}, RowLanes{1}, ColumnLanes{1}, Warps{4}>,
                QrRow<UpTo{4}, RowLanes{1}, ColumnLanes{2}, Warps{2}>,
                QrRow<UpTo{8}, RowLanes{1}, ColumnLanes{4}>, QrRow<UpTo{12}, RowLanes{2}, ColumnLanes{4}>,
                QrRow<UpTo{16}, RowLanes{2}, ColumnLanes{8}>, QrRow<UpTo{20}, RowLanes{4}, ColumnLanes{4}>,
                QrRow<UpTo{24}, RowLanes{4}, ColumnLanes{8}>>>;

template <class T> using GeqrfClasses = KeptClasses<T, AllGeqrfClasses<T>, 10, 12, 20>;

// For real geqrf of up to 4 columns, which would fill half a panel at the most.
template <class T>
using ThinQrClasses = std::conditional_t<
    is_complex<T>, SizeClasses<>,
    SizeClasses<QrRow<UpTo{64}, RowLanes{8}, Columns{4}>, QrRow<UpTo{128}, RowLanes{16}, Columns{4}>,
                QrRow<UpTo{256}, RowLanes{32}, Columns{4}>, QrRow<UpTo{512}, RowLanes{32}, Columns{4}>>>;

constexpr bool is_thin_qr(int m, int n) {
    return m > 32 && n <= 4;
}

// Lists in the other precisions take the classes of fixed sizes.
template <class T>
using ListedQrClasses =
    std::conditional_t<std::is_same_v<T, double>,
                       SizeClasses<QrRow<UpTo{4}, RowLanes{1}, ColumnLanes{2}, Warps{2}>,
                                   QrRow<UpTo{8}, RowLanes{1}, ColumnLanes{4}, Warps{2}>,
                                   QrRow<UpTo{16}, RowLanes{2}, ColumnLanes{8}, Warps{2}>>,
                       SizeClasses<>>;
constexpr int largest_listed_qr = 16;

constexpr int largest_gels_in_thread = 4;

// Beyond this, a kernel with its solve unrolled too would outgrow the instruction cache.
constexpr int most_columns_solved_unrolled = 20;

// A grid of lanes takes right-hand sides one by one, and a CTA takes them together.
constexpr bool has_many_gels_sides(int rows, int columns, int nrhs) {
    return rows > 16 && nrhs >= (columns > most_columns_solved_unrolled ? 3 : 8);
}

template <auto... Fields> struct OrmqrRow { static constexpr int size = field_or<Fields...>(UpTo{INT_MAX}); };
using OrmqrClasses = SizeClasses<OrmqrRow<UpTo{2}>, OrmqrRow<UpTo{4}>, OrmqrRow<UpTo{6}>, OrmqrRow<UpTo{8}>,
                                 OrmqrRow<UpTo{10}>, OrmqrRow<UpTo{12}>>;

// A square class or a tile would be mostly padding for such a block.
constexpr bool is_flat_qr(int m, int n) {
    return n > 12 && m <= (n <= 32 ? 12 : 6) && n >= m * 5 / 2;
}

// geqrf and gels keep a whole block on chip where a multiprocessor holds this many.
template <class T>
constexpr int fewest_geqrf_tiles = is_complex<T>  ? (is_single<T> ? 2 : 3)
                                   : is_single<T> ? 5
                                                  : 4;
template <class T> constexpr int fewest_gels_tiles = is_single<T> ? 1 : is_complex<T> ? 2 : 3;

// A tile of real singles is small, and has room for more warps.
template <class T> constexpr int fewest_gels_warps(int n) {
    return std::is_same_v<T, float> ? std::min(n / 32, 4) : 1;
}

// orgqr and ormqr keep the reflectors on chip too, for blocks of these shapes. Real singles always take
// strips.
template <class T> constexpr bool has_reflecting_tiles = !std::is_same_v<T, float>;

constexpr bool suits_reflecting_tile(int m, int columns) {
    return columns <= 96 && m <= (2 * columns >= m ? 72 : 48);
}

// Larger blocks go through a blocked algorithm, since strips would read the reflectors too often.
template <class T> constexpr int largest_qr_in_strips = is_complex<T> ? 160 : 512;

template <class T> constexpr int largest_ormqr_in_strips = is_complex<T> ? 160 : 480;

// It applies a run of reflectors at a time by gemm, where they meet enough columns. Memory limits a real
// product with only 64 terms, so where there are many reflectors their runs are twice as wide.
constexpr int narrow_qr_run = 64, fewest_columns_for_gemm = 64, fewest_reflectors_for_wide_runs = 448;

} // namespace shoal::tuning
