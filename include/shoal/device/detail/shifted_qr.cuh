// Takes a tridiagonal or bidiagonal matrix to diagonal form, by a crew. Its leader makes a sweep, and then
// each thread applies the rotations to its own rows of the vectors.
#pragma once

#include <shoal/device/detail/qr_sweeps.cuh>
#include <shoal/device/detail/reductions.cuh>

namespace shoal {

// A thread's view of the memory. A sweep keeps one lane busy, so the leaders of several crews had better be
// the lanes of one warp, whatever crews those belong to.
struct CrewMemory {
    char *room, *copy;
    char *led_room; // of the crew that the thread leads, or NULL

    // For a crew that leads itself, with its copy after its room.
    static SHOAL_DEVICE CrewMemory alone(char *memory, size_t room_bytes, int rank) {
        return {memory, memory + room_bytes, rank == 0 ? memory : nullptr};
    }
};

// What a crew shares besides its copy. Crews that share a barrier lay it out for the same number of values.
template <class T, class Sweeps> struct SpectralRoom {
    using R = Real<T>;

    static constexpr int margin = Sweeps::margin;

    QrSweep *sweeps; // two, which take turns, as do their rotations
    char *spare;     // for reflectors' factors, then rotations, then the order of the values
    R *diagonal, *beside;

    static SHOAL_HOST_DEVICE constexpr size_t spare_bytes(int n) {
        return 2 * Sweeps::sides * sizeof(Rotation<R>) * static_cast<size_t>(n);
    }

    // An odd number of packets, which spreads the leaders over the banks.
    static SHOAL_HOST_DEVICE constexpr size_t bytes(int n) {
        return ((2 * sizeof(QrSweep) + spare_bytes(n) +
                 sizeof(R) * (2 * static_cast<size_t>(n) + size_t{3} * margin) + 15) /
                    16 |
                1) *
               16;
    }

    SHOAL_DEVICE SpectralRoom(char *memory, int n)
        : sweeps(reinterpret_cast<QrSweep *>(memory)), spare(memory + 2 * sizeof(QrSweep)),
          diagonal(reinterpret_cast<R *>(spare + spare_bytes(n)) + margin), beside(diagonal + n + margin) {}

    template <class Value> SHOAL_DEVICE Value *spare_as() const { return reinterpret_cast<Value *>(spare); }
};

// Row i takes the rotations of side 0 if it is among the first `left_rows`, and else those of side 1.
template <int Sides, class T, class Barrier>
SHOAL_DEVICE void apply_sweep(const Crew<Barrier> &crew, const QrSweep &sweep,
                              const Rotation<Real<T>> *rotations, const Matrix<T> &vectors, int left_rows) {
    struct Loaded {
        Rotation<Real<T>> turn;
        T entry;
    };
    const int step = sweep.step * vectors.column_step;
    crew.for_own(0, sweep.count > 0 ? vectors.rows : 0, [&](int i) {
        const Rotation<Real<T>> *const own = rotations + (Sides == 2 && i >= left_rows);
        T *finished = vectors.address(i, sweep.first), *next = finished;
        T carried = *finished;
        update_in_runs(
            0, sweep.count, 1,
            [&](int k) {
                const int index = Sides * k;
                return Loaded{own[index], *(next += step)};
            },
            [&](int /*k*/, Loaded loaded) {
                loaded.turn.apply(carried, loaded.entry);
                *finished = carried, finished += step, carried = loaded.entry;
            });
        *finished = carried;
    });
}

// Returns whether the matrix of order n became diagonal. Barrier::any(vote) is a barrier that tells whether
// anyone at it votes.
template <class Sweeps, class T, class Barrier>
SHOAL_DEVICE bool iterate_to_diagonal(const Crew<Barrier> &crew, const CrewMemory &memory, int n,
                                      const Matrix<T> &vectors, int left_rows, bool wants_vectors) {
    using Turn = Rotation<Real<T>>;
    const bool leads = memory.led_room != nullptr;
    const SpectralRoom<T, Sweeps> room(memory.room, crew.most_steps),
        led(leads ? memory.led_room : memory.room, crew.most_steps);
    const int set_size = Sweeps::sides * crew.most_steps;
    if (crew.rank == 0)
        room.sweeps[0].count = n;
    crew.sync();
    Sweeps sweeps(led.diagonal, led.beside, leads ? led.sweeps[0].count : 0);
    // The leader makes the next sweep while the others apply this one.
    SHOAL_NO_UNROLL
    for (int set = 0;; set ^= 1) {
        const int first = set * set_size;
        QrSweep sweep = {};
        if (leads) {
            SHOAL_NO_UNROLL
            do
                sweep = sweeps.next(led.template spare_as<Turn>() + first);
            while (!wants_vectors && sweep.count > 0);
            led.sweeps[set] = sweep;
        }
        if (!Barrier::any(sweep.count > 0))
            return !room.sweeps[set].gives_up;
        apply_sweep<Sweeps::sides>(crew, QrSweep(room.sweeps[set]), room.template spare_as<Turn>() + first,
                                   vectors, left_rows);
    }
}

// order[place] becomes the index of the value with that place by ascending key(value).
template <class R, class Barrier, class Key>
SHOAL_DEVICE void find_order(const Crew<Barrier> &crew, const R *values, int n, int *order, Key key) {
    crew.for_own(0, n, [&](int j) {
        const R own = key(values[j]);
        int place = 0;
        SHOAL_UNROLL_TWICE
        for (int i = 0; i < n; i++)
            place += i < j ? key(values[i]) <= own : key(values[i]) < own;
        order[place] = j;
    });
    crew.sync();
}

} // namespace shoal
