// A CTA's systems in shared memory.
//
// Each thread has a cell with its chunk of each line, and a gap that keeps neighbouring threads on different
// banks. Threads move rows along whichever direction is contiguous, so every layout moves at full width.
#pragma once

#include "tridiag/team.cuh"

namespace shoal {

template <class T, int Count> struct StagedLine {
    T *first;
    int chunk_step;

    SHOAL_DEVICE T &operator[](int row) const {
        const auto i = static_cast<unsigned>(row);
        return first[static_cast<int>(i / Count) * chunk_step + static_cast<int>(i % Count)];
    }
};

// A team takes `Systems` systems. If that is above 1, the whole CTA shares one matrix. The lines
// follow the mailboxes of the `Members`.
template <class T, int Count, int Systems, class Members> class Stage {
public:
    using Line = StagedLine<T, Count>;
    static constexpr int systems = Systems;
    static constexpr bool shares_matrix = Systems > 1;

    struct Record {
        int evidence, length, info;
        int cancellation[2]; // in each attempt at a ring
    };

    static size_t bytes(const TeamShape &shape) {
        const int entries =
            Members::entries_for(shape.threads()) + Systems * line_entries(shape) + 3 * band_entries(shape);
        return sizeof(T) * static_cast<size_t>(entries) +
               sizeof(Record) * Systems * static_cast<size_t>(shape.slots);
    }

    SHOAL_DEVICE explicit Stage(const TeamShape &teams) : shape(teams) {}

    SHOAL_DEVICE Record &record(int slot, int side) const {
        return reinterpret_cast<Record *>(band(3))[slot * Systems + side];
    }

    SHOAL_DEVICE Lines<Line, Line> lines(int slot, int side, int length) const {
        const int first = slot * shape.slot_step(), step = shape.member_step() * cell;
        const auto diagonal = [&](int which) {
            return shares_matrix ? Line{band(which), cell} : Line{band(which) + first * cell, step};
        };
        return {length, diagonal(0), diagonal(1), diagonal(2), {right_sides(side) + first * cell, step}};
    }

    // Rows past the end, and corners that are not wanted, become 0. wait_for_copies must follow.
    SHOAL_DEVICE void start_load(const Seat &seat, int side, const System<T> &from, bool wants_top,
                                 bool wants_bottom) const {
        const Lines<Line, Line> to = lines(seat.slot, side, from.length);
        const auto start_line = [&](const Line &line, const auto &source, int first, int end) {
            for_own_rows(seat, source, [&](int turn, int row, const T *address) {
                copy_or_zero_async(&line[row], address, (turn > 0 || row >= first) & (row < end));
            });
        };
        if constexpr (!shares_matrix) {
            start_line(to.lower, from.lower, !wants_top, from.length);
            start_line(to.diagonal, from.diagonal, 0, from.length);
            start_line(to.upper, from.upper, 0, from.length - !wants_bottom);
        }
        start_line(to.x, from.x, 0, from.length);
        if (seat.member == 0)
            record(seat.slot, side) = {0, from.length, 0, {}};
    }

    // For contiguous rows, of which a request fetches 64 bytes.
    SHOAL_DEVICE void prefetch_right_side(const Seat &seat, const System<T> &from) const {
        SHOAL_UNROLL
        for (int i = 0; i < Count; i += 64 / sizeof(T))
            if (const int row = seat.member * Count + i; row < from.length)
                prefetch(from.x.address(row));
    }

    // As start_load, for the matrix that all of them share.
    SHOAL_DEVICE void start_load_shared(const System<T> &from, bool wants_corners) const {
        const Lines<Line, Line> to = lines(0, 0, from.length);
        SHOAL_NO_UNROLL
        for (int row = thread_index(); row < shape.members * Count; row += cta_threads()) {
            const bool exists = row < from.length;
            copy_or_zero_async(&to.lower[row], from.lower.address(row), exists & (row > 0 || wants_corners));
            copy_or_zero_async(&to.diagonal[row], from.diagonal.address(row), exists);
            copy_or_zero_async(&to.upper[row], from.upper.address(row), row < from.length - !wants_corners);
        }
    }

    SHOAL_DEVICE void store(const Seat &seat, int side, const System<T> &to) const {
        const Line solution = lines(seat.slot, side, to.length).x;
        for_own_rows(seat, to.x, [&](int /*turn*/, int row, T *address) {
            const T value = solution[row];
            if (row < to.length)
                *address = value;
        });
    }

private:
    static constexpr int cell = Count + 1;

    static SHOAL_HOST_DEVICE int line_entries(const TeamShape &shape) {
        return shape.members * shape.slots * cell;
    }

    static SHOAL_HOST_DEVICE int band_entries(const TeamShape &shape) {
        return shares_matrix ? shape.members * cell : line_entries(shape);
    }

    // The caller's share of its team's rows, and their addresses in `line`.
    template <class Entry, class Visit>
    SHOAL_DEVICE void for_own_rows(const Seat &seat, const Vector<Entry> &line, Visit visit) const {
        const int first = shape.run_across ? seat.member * Count : seat.member;
        const int step = shape.run_across ? 1 : shape.members;
        Entry *address = line.address(first);
        SHOAL_UNROLL
        for (int turn = 0; turn < Count; turn++, address = settled(address + step * line.step))
            visit(turn, first + turn * step, address);
    }

    SHOAL_DEVICE T *right_sides(int side) const {
        return shared_memory<T>() + (Members::entries_for(cta_threads()) + side * line_entries(shape));
    }

    SHOAL_DEVICE T *band(int which) const { return right_sides(Systems) + which * band_entries(shape); }

    const TeamShape &shape;
};

} // namespace shoal
