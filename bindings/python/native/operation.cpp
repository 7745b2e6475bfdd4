#include "operation.hpp"

#include <algorithm>

namespace shoal::python {
namespace {

constexpr int64_t unknown = -1;

int rank_of(const Slot &slot) {
    return static_cast<int>(slot.axes.size());
}

// Where an array has the batch's axis that is `place` from its last. It is negative if the array lacks it.
int batch_axis_in(const Array &array, const Slot &slot, int trailing, int place) {
    return array.sizes.rank - 1 - place - (place < trailing ? 0 : rank_of(slot));
}

int64_t first_negative(const Call &call, const Operand &marks) {
    std::vector<int> all(static_cast<size_t>(call.batch));
    expect_success(shoal_copy(call.queue, all.data(), marks.data, all.size() * sizeof(int)));
    const auto found = std::find_if(all.begin(), all.end(), [](int mark) { return mark < 0; });
    return found == all.end() ? -1 : found - all.begin();
}

} // namespace

BlockFailure::BlockFailure(const Operation &operation, std::vector<int64_t> its_index)
    : std::runtime_error(operation.failure), index(std::move(its_index)) {}

Element Shapes::element_of(Kind kind) const {
    return kind == Kind::integer ? Element::int32 : kind == Kind::real ? real_part_of(precision) : precision;
}

bool Shapes::take_in(const Slot &slot, const Array &input) {
    const int batch_rank = input.sizes.rank - rank_of(slot);
    if (input.element != element_of(slot.kind) || batch_rank < trailing)
        return false;
    for (int axis = 0; axis < rank_of(slot); axis++) {
        int64_t &size = size_of(slot.axes[static_cast<size_t>(axis)]);
        const int64_t own = input.sizes[batch_rank - trailing + axis];
        if (size != unknown && size != own)
            return false;
        size = own;
    }
    for (int place = 0; place < batch_rank; place++) {
        const int64_t own = input.sizes[batch_axis_in(input, slot, trailing, place)];
        if (place == batch.rank)
            batch.append(own);
        else if (batch[place] == 1)
            batch[place] = own;
        else if (own != 1 && own != batch[place])
            return false;
    }
    return true;
}

std::optional<Shapes> Shapes::of(const Operation &operation, const Array *inputs, const double *options) {
    Shapes shapes;
    shapes.operation = &operation, shapes.precision = inputs[0].element;
    std::copy_n(options, most_options, shapes.options);
    shapes.trailing = operation.is_along_axis ? static_cast<int>(options[0]) : 0;
    std::fill(std::begin(shapes.size_of_letter), std::end(shapes.size_of_letter), unknown);
    for (size_t i = 0; i < operation.inputs.size(); i++)
        if (shapes.precision == Element::int32 || shapes.trailing < 0 ||
            !shapes.take_in(operation.inputs[i], inputs[i]))
            return std::nullopt;
    shapes.size_of('p') = std::min(shapes.size_of('m'), shapes.size_of('n'));
    shapes.size_of('i') = static_cast<int64_t>(options[0]);
    shapes.size_of('e') = shapes.size_of('n') - shapes.size_of('i');
    for (const Slot &result : operation.results)
        for (const char letter : result.axes)
            if (shapes.size_of(letter) < 0)
                return std::nullopt;
    return shapes;
}

Array Shapes::layout_of(const Slot &result) const {
    Array array;
    array.data = nullptr, array.element = element_of(result.kind);
    for (int place = batch.rank - 1; place >= trailing; place--)
        array.sizes.append(batch[place]);
    for (const char letter : result.axes)
        array.sizes.append(size_of_letter[letter - 'a']);
    for (int place = trailing - 1; place >= 0; place--)
        array.sizes.append(batch[place]);
    const int last = array.sizes.rank - 1;
    array.steps.rank = array.sizes.rank;
    int64_t count = 1;
    for (int turn = 0; turn <= last; turn++) {
        const int axis = result.order == Order::by_columns && turn < 2 ? last - 1 + turn : last - turn;
        array.steps[axis] = count;
        if (__builtin_mul_overflow(count, std::max<int64_t>(array.sizes[axis], 1), &count))
            throw std::bad_alloc();
    }
    return array;
}

Operand Shapes::operand_of(const Slot &slot, const Array &array) const {
    Operand operand;
    operand.data = array.data, operand.element = array.element;
    const int rank = rank_of(slot), first = array.sizes.rank - trailing - rank, has_layers = rank == 3;
    const auto take = [&](bool exists, int axis) {
        operand.sizes.append(exists ? array.sizes[axis] : 1),
            operand.steps.append(exists ? array.steps[axis] : 0);
    };
    take(rank >= 1, first + has_layers), take(rank >= 2, first + has_layers + 1), take(has_layers, first);
    for (int place = 0; place < batch.rank; place++) {
        const int axis = batch_axis_in(array, slot, trailing, place);
        operand.sizes.append(batch[place]);
        operand.steps.append(axis >= 0 && array.sizes[axis] > 1 ? array.steps[axis] : 0);
    }
    return operand;
}

void Shapes::check(const Call &call) const {
    const Operand &marks = call.results[operation->results.size() - 1];
    int64_t block = -1;
    if (operation->mark == Mark::negative)
        block = first_negative(call, marks);
    else
        expect_success(shoal_find_failure(call.queue, marks.address(), call.batch, &block));
    if (block < 0)
        return;
    std::vector<int64_t> index(static_cast<size_t>(batch.rank));
    for (int place = 0; place < batch.rank; block /= batch[place++])
        index.rbegin()[place] = block % batch[place];
    throw BlockFailure(*operation, index);
}

void Shapes::run(shoal_queue queue, bool is_on_host, Allocator allocate, const Array *inputs,
                 const Array *results, bool checks) const {
    Call call;
    call.queue = queue, call.is_on_host = is_on_host, call.allocate = std::move(allocate),
    call.precision = precision;
    std::copy_n(options, most_options, call.options);
    call.batch = 1;
    for (int place = 0; place < batch.rank; place++)
        call.batch *= batch[place];
    if (call.batch == 0)
        return;
    for (size_t i = 0; i < operation->inputs.size(); i++)
        call.inputs[i] = operand_of(operation->inputs[i], inputs[i]);
    for (size_t i = 0; i < operation->results.size(); i++)
        call.results[i] = operand_of(operation->results[i], results[i]);
    operation->run(call);
    if (checks && operation->mark != Mark::none)
        check(call);
}

} // namespace shoal::python
