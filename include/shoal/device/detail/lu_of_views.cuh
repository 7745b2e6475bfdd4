// Brings a view to the two LU algorithms and back: to registers for a thread or a team of lanes, and to a
// tile for a CTA. Both classes have one interface. Their constructors load and eliminate.
#pragma once

#include <shoal/device/detail/lu_rows.cuh>
#include <shoal/device/workspace.cuh>

namespace shoal::device::detail {

template <class Team, class T, int M, int N, int Nrhs, LuJob Job> class LuInLanes {
public:
    static constexpr size_t workspace_bytes = Team::is_thread || Job == LuJob::factor ? 0 : sizeof(T) * N;

    int first_zero = 0;
    bool is_doubted = false;

    template <class Entry>
    SHOAL_DEVICE LuInLanes(const Matrix<Entry> &a, const Matrix<T> & /*b*/, int *pivots, char *memory)
        : workspace(memory) {
        require_room_in_registers<Team, order>();
        SHOAL_UNROLL
        for (int r = 0, row = group.lane; r < R; r++, row += Team::size) {
            rows.position[r] = row < M ? row : -1;
            rows.swapped_from[r] = -1;
            SHOAL_UNROLL
            for (int j = 0; j < order; j++)
                rows.entries[r][j] = row < M && j < N ? a(row, j) : T(0);
        }
        rows.measure_rows();
        SHOAL_UNROLL
        for (int k = 0; k < steps; k++)
            rows.eliminate(group, k, order, true);
        Team::sync();
        first_zero = rows.first_zero < steps ? rows.first_zero + 1 : 0;
        if constexpr (Job == LuJob::factor)
            put_in_order([&](int r) { return rows.swapped_from[r] + 1; },
                         [&](int row, int pivot) {
                             if (row < steps)
                                 pivots[row] = pivot;
                         });
        else
            is_doubted = group.any(rows.has_doubts(N));
    }

    SHOAL_DEVICE void store_factors(const Matrix<T> &a) const {
        SHOAL_UNROLL
        for (int j = 0; j < N; j++)
            put_in_order([&](int r) { return rows.entries[r][j]; },
                         [&](int row, T value) { a(row, j) = value; });
    }

    SHOAL_DEVICE void solve(const Matrix<T> &b) const {
        Divisor<T> diagonal[R];
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            diagonal[r] = Divisor<T>(rows.diagonal_entry(r));
        for_each_column<Nrhs>(Team(), [&](int column) {
            T x[R], own_exchange[N] = {};
            SHOAL_UNROLL
            for (int r = 0, row = group.lane; r < R; r++, row += Team::size)
                x[r] = row < N ? b(row, column) : T(0);
            rows.solve(group, diagonal, 0, N,
                       Team::is_thread ? own_exchange : reinterpret_cast<T *>(workspace), x);
            put_in_order([&](int r) { return x[r]; }, [&](int row, T value) { b(row, column) = value; });
        });
    }

    // Column j of the registers belongs where the j-th pivot row came from.
    SHOAL_DEVICE void store_inverse(const Matrix<T> &inverse) const {
        int *const origins = reinterpret_cast<int *>(workspace);
        if constexpr (!Team::is_thread) {
            put_in_order([&](int r) { return group.lane + r * Team::size; },
                         [&](int row, int origin) { origins[row] = origin; });
            Team::sync();
        }
        SHOAL_UNROLL
        for (int j = 0; j < N; j++) {
            if constexpr (Team::is_thread)
                put_in_order(
                    [&](int r) {
                        return pick<N>([&](int l) { return l == rows.position[j]; },
                                       [&](int l) { return rows.entries[r][l]; });
                    },
                    [&](int row, T value) { inverse(row, j) = value; });
            else
                put_in_order([&](int r) { return rows.entries[r][j]; },
                             [&](int row, T value) { inverse(row, origins[j]) = value; });
        }
    }

private:
    static constexpr int order = larger(M, N), steps = smaller(M, N);
    using Rows = LuRows<T, order, Team::size, Job, typename Team::Group>;
    static constexpr int R = Rows::R;

    // value(i) for the i that is wanted. An index found at run time would move registers to memory.
    template <int Count, class IsWanted, class Value>
    static SHOAL_DEVICE auto pick(IsWanted is_wanted, Value value) {
        auto picked = value(0);
        SHOAL_UNROLL
        for (int i = 1; i < Count; i++)
            picked = select(is_wanted(i), value(i), picked);
        return picked;
    }

    // Calls put(position, value(r)) for each row r of each lane. One thread's target may be registers too.
    template <class Value, class Put> SHOAL_DEVICE void put_in_order(Value value, Put put) const {
        SHOAL_UNROLL
        for (int i = 0; i < (Team::is_thread ? M : R); i++) {
            if constexpr (Team::is_thread)
                put(i, pick<M>([&](int r) { return rows.position[r] == i; }, value));
            else if (rows.position[i] >= 0 && !group.is_spare)
                put(rows.position[i], value(i));
        }
    }

    typename Team::Group group;
    Rows rows;
    char *workspace;
};

template <class Team, class T, int M, int N, int Nrhs, LuJob Job> class LuInCta {
    static constexpr size_t panel_bytes = LuPanel<T, 1>::shared_bytes(whole_panels(M), Team::size);

public:
    static constexpr size_t workspace_bytes = panel_bytes + LuLayout<T, Job>(M, N, Nrhs).bytes();

    int first_zero = 0;
    bool is_doubted = false;

    template <class Entry>
    SHOAL_DEVICE LuInCta(const Matrix<Entry> &a, const Matrix<T> &b, int *pivots, char *memory)
        : work(M, N, Nrhs, memory + panel_bytes, {memory}) {
        work.template load<false>(a, b);
        is_doubted = sync_cta_any(work.factor({true, pivots, 0}));
        first_zero = work.first_zero();
    }

    SHOAL_DEVICE void store_factors(const Matrix<T> &a) const { work.tile.template store<Memory::any>(0, a); }
    SHOAL_DEVICE void solve(const Matrix<T> &b) const { work.template solve_backwards<Memory::any>(b); }
    SHOAL_DEVICE void store_inverse(const Matrix<T> &inverse) const {
        work.template store_inverse<Memory::any>(inverse);
    }

private:
    LuTile<T, Job, 1, CallersRoom> work;
};

// By one thread. A pivot that getrf cannot have made stops the kernel.
template <class Team, class T, int N> SHOAL_DEVICE void interchange_rows(const int *pivots, View<T, N, 1> x) {
    SHOAL_UNROLL
    for (int k = 0; k < N; k++) {
        const int source = pivots[k] - 1;
        insist(source >= k && source < N);
        const T leaving = x(k);
        if constexpr (Team::is_thread) {
            // An index found at run time would move registers to memory.
            SHOAL_UNROLL
            for (int i = k + 1; i < N; i++)
                x(k) = select(i == source, x(i), x(k)), x(i) = select(i == source, leaving, x(i));
        } else {
            x(k) = x(source), x(source) = leaving;
        }
    }
}

template <class Team, class T, int M, int N, int Nrhs, LuJob Job>
using Lu =
    std::conditional_t<Team::is_cta, LuInCta<Team, T, M, N, Nrhs, Job>, LuInLanes<Team, T, M, N, Nrhs, Job>>;

} // namespace shoal::device::detail
