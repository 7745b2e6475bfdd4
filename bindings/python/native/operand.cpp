#include "operand.hpp"

#include <algorithm>
#include <climits>
#include <string>

namespace shoal::python {

int narrowed(int64_t size) {
    if (size > INT_MAX)
        throw std::invalid_argument("an axis has " + std::to_string(size) +
                                    " entries, but may have at most 2^31 - 1");
    return static_cast<int>(size);
}

std::optional<int64_t> Operand::joint_step(int first, int end) const {
    int64_t step = 0, count = 1;
    for (int axis = first; axis < end; axis++) {
        if (sizes[axis] == 1)
            continue;
        if (count == 1)
            step = steps[axis];
        if (step < 0 || steps[axis] != step * count)
            return std::nullopt;
        count *= sizes[axis];
    }
    return step;
}

std::optional<Blocks> Operand::as_blocks() const {
    const std::optional<int64_t> stride = batch_step();
    const int64_t least = std::max(rows(), 1), ld = columns() > 1 ? steps[columns_axis] : least;
    if (rows() == 0 || columns() == 0)
        return Blocks{address(), static_cast<int>(least), least};
    if (!stride || (rows() > 1 && steps[rows_axis] != 1) || ld < least || ld > INT_MAX)
        return std::nullopt;
    return Blocks{address(), static_cast<int>(ld), *stride};
}

Operand Operand::transposed() const {
    Operand turned = *this;
    std::swap(turned.sizes[rows_axis], turned.sizes[columns_axis]);
    std::swap(turned.steps[rows_axis], turned.steps[columns_axis]);
    return turned;
}

Operand Operand::part(int64_t first_row, int64_t first_column, int64_t rows, int64_t columns) const {
    Operand own = *this;
    if (rows > 0 && columns > 0)
        own.data += (first_row * steps[rows_axis] + first_column * steps[columns_axis]) * bytes_of(element);
    own.sizes[rows_axis] = rows, own.sizes[columns_axis] = columns;
    return own;
}

Operand Operand::first_block() const {
    Operand own = *this;
    own.sizes.rank = own.steps.rank = batch_axis;
    return own;
}

Operand Operand::shared_like(const Operand &other) const {
    Operand own = first_block();
    for (int axis = batch_axis; axis < other.sizes.rank; axis++)
        own.sizes.append(other.sizes[axis]), own.steps.append(0);
    return own;
}

} // namespace shoal::python
