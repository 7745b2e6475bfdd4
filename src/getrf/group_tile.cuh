// The factors or the inverse that a group of lanes has left in shared memory, and what is done with them.
//
// A row lies where it was in the block, and origins() says which row has each position.
#pragma once

#include "cuda/column_tile.cuh"
#include "cuda/warp_tile.cuh"

namespace shoal {

template <class T, int N, int Lanes> struct GroupTile {
    static constexpr int R = divide_rounding_up(N, Lanes), ld = R * Lanes | 1, groups = warp_size / Lanes;

    // Of a warp. The pitches spread its groups over the banks.
    struct alignas(16) Memory {
        T entries[groups][groups > 1 ? padded_pitch(ld *N, Lanes, sizeof(T)) : ld *N];
        T sides[groups][R * Lanes];
        int origins[groups][R * Lanes];
        unsigned char places[groups][R * Lanes];
    };

    Memory &memory;
    LaneGroup<Lanes> group;

    SHOAL_DEVICE int own_row(int r) const { return group.lane + r * Lanes; }
    SHOAL_DEVICE T &at(int row, int column) const { return memory.entries[group.slot][column * ld + row]; }
    SHOAL_DEVICE int *origins() const { return memory.origins[group.slot]; }

    // Of an inverse: the position of each row.
    SHOAL_DEVICE unsigned char *places() const { return memory.places[group.slot]; }

    // A right-hand side, or the reciprocals of an inverse's pivots.
    SHOAL_DEVICE T *side() const { return memory.sides[group.slot]; }

    // Column j of an inverse belongs where the j-th pivot row came from.
    template <bool IsInverse> SHOAL_DEVICE void store(const Matrix<T> &target, bool is_wanted) const {
        if (target.row_step != 1)
            return store_with_steps<IsInverse>(target, is_wanted);
        const Sources from = sources(target.rows);
        T *const first = settled(target.address(group.lane, 0));
        const int rows = group.may_store && is_wanted ? target.rows : 0;
        int j = 0;
        in_batches<4>(target.columns, [&](auto batch) {
            SHOAL_UNROLL
            for (int i = 0; i < batch.value; i++, j++) {
                T *const column = first + int64_t{IsInverse ? origins()[j] : j} * target.column_step;
                SHOAL_UNROLL
                for (int r = 0; r < R; r++) {
                    const T value = from.rows[r][j * ld];
                    if (own_row(r) < rows)
                        column[int64_t{r} * Lanes] = value;
                }
            }
        });
    }

    // A column of B travels to shared memory while the lanes are busy.
    SHOAL_DEVICE void start_fetching(const Matrix<T> &b, int column) const {
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            if (!group.is_spare)
                copy_or_zero_async(side() + own_row(r), b.address(own_row(r), column),
                                   b.contains(own_row(r), column));
    }

    // The first column must be on its way.
    SHOAL_DEVICE void solve(const Matrix<T> &b, bool is_wanted) const {
        const int n = b.rows;
        const Sources from = sources(n);
        Divisor<T> diagonal[R];
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            diagonal[r] = Divisor<T>(from.rows[r][smaller(own_row(r), n - 1) * ld]);
        SHOAL_NO_UNROLL
        for (int column = 0; column < b.columns; column++) {
            wait_for_tiles();
            T x[R];
            SHOAL_UNROLL
            for (int r = 0; r < R; r++)
                x[r] = side()[origins()[smaller(own_row(r), n - 1)]];
            sync_warp();
            if (column + 1 < b.columns)
                start_fetching(b, column + 1);
            substitute<true>(from, diagonal, n, x);
            substitute<false>(from, diagonal, n, x);
            SHOAL_UNROLL
            for (int r = 0; r < R; r++)
                if (group.may_store && is_wanted && own_row(r) < n)
                    b(own_row(r), column) = x[r] / diagonal[r];
        }
    }

private:
    // The rows at a lane's positions. The last stands in for those beyond the block.
    struct Sources {
        const T *rows[R];
    };

    SHOAL_DEVICE Sources sources(int rows) const {
        Sources from;
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            from.rows[r] = &at(origins()[smaller(own_row(r), rows - 1)], 0);
        return from;
    }

    // Each lane goes down whole columns, so that neighbours are close in a row-major block.
    template <bool IsInverse>
    SHOAL_DEVICE void store_with_steps(const Matrix<T> &target, bool is_wanted) const {
        SHOAL_NO_UNROLL
        for (int j = group.lane; group.may_store && is_wanted && j < target.columns; j += Lanes) {
            const int column = IsInverse ? places()[j] : j;
            T *place = target.address(0, j);
            SHOAL_UNROLL_TWICE
            for (int i = 0; i < target.rows; i++, place += target.row_step)
                *place = at(origins()[i], column);
        }
    }

    // With U, the unknowns are yet to be divided by their pivots.
    template <bool WithLower>
    SHOAL_DEVICE void substitute(const Sources &from, const Divisor<T> (&diagonal)[R], int n,
                                 T (&x)[R]) const {
        SHOAL_UNROLL
        for (int done = 0; done < R; done++) {
            const int held = WithLower ? done : R - 1 - done, count = smaller(n - held * Lanes, Lanes);
            SHOAL_UNROLL_TWICE
            for (int step = 0; step < count; step++) {
                const int holder = WithLower ? step : count - 1 - step, k = held * Lanes + holder;
                const T solved = group.broadcast(WithLower ? x[held] : x[held] / diagonal[held], holder);
                SHOAL_UNROLL
                for (int r = WithLower ? held : 0; r < (WithLower ? R : held + 1); r++) {
                    const T updated = multiply_add(-from.rows[r][k * ld], solved, x[r]);
                    x[r] = select(r != held || (WithLower ? group.lane > holder : group.lane < holder),
                                  updated, x[r]);
                }
            }
        }
    }
};

} // namespace shoal
