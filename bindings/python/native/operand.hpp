// Arrays as their libraries describe them, and as an operation sees them.
#pragma once

#include "precision.hpp"

#include <optional>

namespace shoal::python {

constexpr int most_axes = 32;

// Sizes or steps. It is never cleared beyond its rank, which a call on small arrays would feel.
struct Axes {
    int rank = 0;
    int64_t along[most_axes + 3];

    int64_t operator[](int axis) const { return along[axis]; }
    int64_t &operator[](int axis) { return along[axis]; }
    void append(int64_t value) { along[rank++] = value; }
};

// In Python's order of axes. Steps count elements.
struct Array {
    char *data;
    Element element;
    Axes sizes, steps;
};

// Throws unless the size fits the library's int.
int narrowed(int64_t size);

// What a `_strided` routine takes for a matrix.
struct Blocks {
    Address data;
    int ld;
    int64_t stride;
};

// An array that has been broadcast over a call's batch. Its axes are a block's rows, its columns and its
// layers, and then the batch's from Python's last to its first.
struct Operand : Array {
    static constexpr int rows_axis = 0, columns_axis = 1, layers_axis = 2, batch_axis = 3;

    int rows() const { return narrowed(sizes[rows_axis]); }
    int columns() const { return narrowed(sizes[columns_axis]); }
    Address address() const { return {data}; }

    // The step of the one axis that those from `first` to before `end` amount to, if they do and it is not
    // negative.
    std::optional<int64_t> joint_step(int first, int end) const;
    std::optional<int64_t> batch_step() const { return joint_step(batch_axis, sizes.rank); }

    // Whether the whole batch has the same block.
    bool is_shared() const { return batch_step() == 0; }

    // Nothing if it is not column-major, with one stride.
    std::optional<Blocks> as_blocks() const;

    // For a result or a temporary, whose layout is known.
    Blocks blocks() const { return as_blocks().value(); }

    Operand transposed() const;
    Operand part(int64_t first_row, int64_t first_column, int64_t rows, int64_t columns) const;
    Operand first_block() const;

    // This operand's first block, for each block of the other's batch.
    Operand shared_like(const Operand &other) const;
};

} // namespace shoal::python
