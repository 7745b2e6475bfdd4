// One operation in progress: its operands, and the copies that bring them into the library's layout.
#pragma once

#include "operand.hpp"

#include <functional>

namespace shoal::python {

constexpr int most_inputs = 6, most_results = 5, most_options = 2;

// Gives memory on the call's device, from the caller's allocator. It lasts until the call returns, in stream
// order.
using Allocator = std::function<void *(Element element, int64_t count)>;

struct Call {
    shoal_queue queue;
    bool is_on_host;
    Allocator allocate;
    Element precision;
    int64_t batch;
    double options[most_options];
    Operand inputs[most_inputs], results[most_results];

    bool is_set(int option) const { return options[option] != 0; }

    // A routine on this call's queue, in its precision.
    template <class Routine, class... Arguments> void run(Routine routine, Arguments... arguments) const {
        expect_success(routine(precision, queue, arguments...));
    }

    // With a triangle, the rest of `to` becomes zero.
    void copy(const Operand &from, const Operand &to, shoal_uplo part = SHOAL_FULL) const;

    // Packed and column-major, with the layers and the batch of `like`.
    Operand temporary(const Operand &like, int64_t rows, int64_t columns, Element element) const;
    Operand temporary(const Operand &like, int64_t rows, int64_t columns) const {
        return temporary(like, rows, columns, like.element);
    }

    // A packed copy, for a routine to overwrite.
    Operand copy_of(const Operand &given) const;

    // For a routine to read. It is copied only if it must be, and a shared block only once.
    Blocks readable(const Operand &given) const;

    struct EitherWay : Blocks {
        bool is_transposed;
    };

    // The same, for a routine that can also work on the transpose.
    EitherWay readable_either_way(const Operand &given) const;
};

} // namespace shoal::python
