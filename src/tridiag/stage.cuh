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

// A team takes `Systems` systems. If that is above 1, the whole CTA shares one matrix.
template <class T, int Count, int Systems, int MailboxEntries> class Stage {
public:
    using Line = StagedLine<T, Count>;
    static constexpr int systems = Systems;
    static constexpr bool shares_matrix = Systems > 1;

    struct Record {
        int evidence, length, info;
    };

    static size_t bytes(const TeamShape &shape) {
        const int entries =
            shape.threads() * MailboxEntries + Systems * line_entries(shape) + 3 * band_entries(shape);
        return sizeof(T) * static_cast<size_t>(entries) +
               sizeof(Record) * Systems * static_cast<size_t>(shape.slots);
    }

    SHOAL_DEVICE explicit Stage(const TeamShape &teams) : shape(teams) {}

    SHOAL_DEVICE T *mailboxes() const { return shared_memory<T>(); }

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

    // Calls visit(row) for the caller's share of its team's rows.
    template <class Visit> SHOAL_DEVICE void for_own_rows(const Seat &seat, Visit visit) const {
        const int first = shape.run_across ? seat.member * Count : seat.member;
        const int step = shape.run_across ? 1 : shape.members;
        SHOAL_UNROLL
        for (int k = 0; k < Count; k++)
            visit(first + k * step);
    }

    // Rows past the end, and corners that are not wanted, become 0. wait_for_copies must follow.
    SHOAL_DEVICE void start_load(const Seat &seat, int side, const System<T> &from, bool wants_top,
                                 bool wants_bottom) const {
        const Lines<Line, Line> to = lines(seat.slot, side, from.length);
        for_own_rows(seat, [&](int row) {
            if constexpr (!shares_matrix)
                start_load_row(to, from, row, wants_top, wants_bottom);
            copy_or_zero_async(&to.x[row], from.x.address(row), row < from.length);
        });
        if (seat.member == 0)
            record(seat.slot, side) = {0, from.length, 0};
    }

    // `from` is the CTA's first system.
    SHOAL_DEVICE void start_load_shared(const System<T> &from, bool wants_corners) const {
        const Lines<Line, Line> to = lines(0, 0, from.length);
        SHOAL_NO_UNROLL
        for (int row = thread_index(); row < shape.members * Count; row += cta_threads())
            start_load_row(to, from, row, wants_corners, wants_corners);
    }

private:
    static constexpr int cell = Count + 1;

    static SHOAL_HOST_DEVICE int line_entries(const TeamShape &shape) {
        return shape.members * shape.slots * cell;
    }

    static SHOAL_HOST_DEVICE int band_entries(const TeamShape &shape) {
        return shares_matrix ? shape.members * cell : line_entries(shape);
    }

    static SHOAL_DEVICE void start_load_row(const Lines<Line, Line> &to, const System<T> &from, int row,
                                            bool wants_top, bool wants_bottom) {
        const bool exists = row < from.length;
        copy_or_zero_async(&to.lower[row], from.lower.address(row), exists & (row > 0 || wants_top));
        copy_or_zero_async(&to.diagonal[row], from.diagonal.address(row), exists);
        copy_or_zero_async(&to.upper[row], from.upper.address(row), row < from.length - !wants_bottom);
    }

    SHOAL_DEVICE T *right_sides(int side) const {
        return mailboxes() + (cta_threads() * MailboxEntries + side * line_entries(shape));
    }

    SHOAL_DEVICE T *band(int which) const { return right_sides(Systems) + which * band_entries(shape); }

    const TeamShape &shape;
};

} // namespace shoal
