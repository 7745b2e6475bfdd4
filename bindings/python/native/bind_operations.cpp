// Running an operation on the arrays of NumPy, CuPy or PyTorch.
#include "exchange.hpp"
#include "operation.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

namespace shoal::python {
namespace {

bool has_layout(const Array &array, const Array &wanted) {
    if (array.sizes.rank != wanted.sizes.rank)
        return false;
    for (int axis = 0; axis < wanted.sizes.rank; axis++)
        if (array.sizes[axis] != wanted.sizes[axis] ||
            (wanted.sizes[axis] > 1 && array.steps[axis] != wanted.steps[axis]))
            return false;
    return true;
}

// From its lowest byte to beyond its highest.
std::pair<const char *, const char *> extent_of(const Array &array) {
    const int64_t bytes = bytes_of(array.element);
    std::pair<const char *, const char *> extent = {array.data, array.data + bytes};
    for (int axis = 0; axis < array.sizes.rank; axis++) {
        const int64_t reach = std::max<int64_t>(array.sizes[axis] - 1, 0) * array.steps[axis] * bytes;
        (reach < 0 ? extent.first : extent.second) += reach;
    }
    return extent;
}

bool may_replace_input(const Operation &operation, const Array *inputs, const Array &result) {
    if (operation.reusable < 0 || !has_layout(inputs[operation.reusable], result))
        return false;
    const auto own = extent_of(inputs[operation.reusable]);
    return std::count_if(inputs, inputs + operation.inputs.size(), [&](const Array &each) {
               const auto other = extent_of(each);
               return other.first < own.second && own.first < other.second;
           }) == 1;
}

// None if the arrays are not ready for it, so that Python can convert them or say what is wrong.
nb::object run(const ArrayLibrary &library, size_t number, const nb::tuple &arrays,
               const nb::tuple &given_options, bool checks, bool overwrites) {
    const Operation &operation = operations().at(number);
    if (arrays.size() != operation.inputs.size() || given_options.size() > most_options)
        throw std::invalid_argument("the wrong number of arrays or options");
    double options[most_options] = {};
    for (size_t i = 0; i < given_options.size(); i++)
        options[i] = nb::cast<double>(given_options[i]);

    Tensor tensors[most_inputs];
    Array inputs[most_inputs], results[most_results];
    std::optional<int> device;
    for (size_t i = 0; i < operation.inputs.size(); i++) {
        tensors[i] = library.tensor_of(arrays[i]);
        if (!describe(tensors[i], inputs[i]) || !device_of(tensors[i]) ||
            (device && device != device_of(tensors[i])))
            return nb::none();
        device = device_of(tensors[i]);
    }
    const std::optional<Shapes> shapes = Shapes::of(operation, inputs, options);
    if (!shapes || !device)
        return nb::none();

    const nb::handle like = arrays[0];
    nb::list made, temporaries;
    for (size_t i = 0; i < operation.results.size(); i++) {
        results[i] = shapes->layout_of(operation.results[i]);
        const bool reuses = overwrites && i == 0 && may_replace_input(operation, inputs, results[i]);
        const nb::object result =
            reuses ? nb::borrow(arrays[operation.reusable])
                   : library.allocate(like, results[i], operation.results[i].order == Order::by_rows);
        made.append(result);
        results[i].data = library.address_of(result);
    }
    const auto allocate = [&](Element element, int64_t count) {
        const nb::gil_scoped_acquire held;
        Array layout;
        layout.element = element, layout.sizes.append(count), layout.steps.append(1);
        const nb::object temporary = library.allocate(like, layout, true);
        temporaries.append(temporary);
        return library.address_of(temporary);
    };
    const BorrowedQueue queue(*device, library.stream_on(*device));
    {
        const nb::gil_scoped_release released;
        shapes->run(queue, *device == host_device, std::cref(allocate), inputs, results, checks);
    }
    return std::move(made);
}

nb::list described(const std::vector<Slot> &slots) {
    nb::list list;
    for (const Slot &slot : slots)
        list.append(nb::make_tuple(slot.axes,
                                   slot.kind == Kind::scalar ? "scalar"
                                   : slot.kind == Kind::real ? "real"
                                                             : "integer",
                                   slot.order == Order::by_columns));
    return list;
}

nb::list describe_operations() {
    nb::list list;
    for (const Operation &each : operations())
        list.append(nb::make_tuple(each.name, described(each.inputs), described(each.results), each.failure,
                                   each.mark == Mark::negative, each.reusable, each.is_along_axis));
    return list;
}

} // namespace

void bind_operations(nb::module_ &module) {
    module.attr("MOST_AXES") = most_axes;
    module.def("describe_operations", describe_operations);
    nb::class_<ArrayLibrary>(module, "ArrayLibrary")
        .def(nb::init<nb::object, nb::object, nb::object, nb::object>(), nb::arg("exported").none(),
             nb::arg("empty"), nb::arg("address").none(), nb::arg("stream").none())
        .def("run", run);
}

} // namespace shoal::python
