#include "call.hpp"

namespace shoal::python {

void Call::copy(const Operand &from, const Operand &to, shoal_uplo part) const {
    expect_success(shoal_copy_array(queue, part, to.sizes.rank, to.sizes.along,
                                    static_cast<size_t>(bytes_of(to.element)), from.data, from.steps.along,
                                    to.data, to.steps.along));
}

Operand Call::temporary(const Operand &like, int64_t rows, int64_t columns, Element element) const {
    Operand made = like;
    made.element = element, made.sizes[Operand::rows_axis] = rows,
    made.sizes[Operand::columns_axis] = columns;
    int64_t count = 1;
    for (int axis = 0; axis < made.sizes.rank; axis++) {
        made.steps[axis] = count;
        if (__builtin_mul_overflow(count, made.sizes[axis], &count))
            throw std::bad_alloc();
    }
    made.data = count > 0 ? static_cast<char *>(allocate(element, count)) : nullptr;
    return made;
}

Operand Call::copy_of(const Operand &given) const {
    const Operand made = temporary(given, given.rows(), given.columns());
    copy(given, made);
    return made;
}

Blocks Call::readable(const Operand &given) const {
    if (const std::optional<Blocks> blocks = given.as_blocks())
        return *blocks;
    return copy_of(given.is_shared() ? given.first_block() : given).blocks();
}

Call::EitherWay Call::readable_either_way(const Operand &given) const {
    if (const std::optional<Blocks> blocks = given.as_blocks())
        return {*blocks, false};
    return {readable(given.transposed()), true};
}

} // namespace shoal::python
