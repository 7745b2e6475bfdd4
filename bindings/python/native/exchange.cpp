#include "exchange.hpp"

#include <nanobind/stl/complex.h>

namespace shoal::python {
namespace {

nb::object tuple_of(const Axes &axes) {
    nb::object tuple = nb::steal(PyTuple_New(axes.rank));
    for (int axis = 0; tuple.is_valid() && axis < axes.rank; axis++)
        PyTuple_SetItem(tuple.ptr(), axis, nb::int_(axes[axis]).release().ptr());
    return tuple;
}

// CuPy divides a negative step in bytes as if it were unsigned. The product gives it back.
int64_t step_of(const Tensor &tensor, size_t axis) {
    return static_cast<int64_t>(static_cast<uint64_t>(tensor.stride(axis)) * tensor.itemsize()) /
           static_cast<int64_t>(tensor.itemsize());
}

char *pointer_from(nb::handle address) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Python has no other form for it
    return reinterpret_cast<char *>(nb::cast<uintptr_t>(address));
}

} // namespace

std::optional<int> device_of(const Tensor &tensor) {
    const int type = tensor.device_type();
    if (type == nb::device::cpu::value || type == nb::device::cuda_host::value)
        return host_device;
    if (type == nb::device::cuda::value || type == nb::device::cuda_managed::value)
        return tensor.device_id();
    return std::nullopt;
}

std::optional<Element> element_of(const Tensor &tensor) {
    const nb::dlpack::dtype types[] = {nb::dtype<float>(), nb::dtype<double>(),
                                       nb::dtype<std::complex<float>>(), nb::dtype<std::complex<double>>(),
                                       nb::dtype<int32_t>()};
    for (size_t i = 0; i < std::size(types); i++)
        if (tensor.dtype() == types[i])
            return static_cast<Element>(i);
    return std::nullopt;
}

bool describe(const Tensor &tensor, Array &array) {
    const std::optional<Element> element = tensor.is_valid() ? element_of(tensor) : std::nullopt;
    if (!element || tensor.ndim() > most_axes ||
        reinterpret_cast<uintptr_t>(tensor.data()) % bytes_of(real_part_of(*element)) != 0)
        return false;
    array.data = data_of(tensor), array.element = *element;
    array.sizes.rank = array.steps.rank = 0;
    for (size_t axis = 0; axis < tensor.ndim(); axis++)
        array.sizes.append(static_cast<int64_t>(tensor.shape(axis))),
            array.steps.append(step_of(tensor, axis));
    return true;
}

Tensor ArrayLibrary::tensor_of(nb::handle array) const {
    Tensor tensor;
    nb::try_cast(exported.is_none() ? nb::borrow(array) : exported(array), tensor, false);
    return tensor;
}

nb::object ArrayLibrary::allocate(nb::handle like, const Array &layout, bool is_by_rows) const {
    return empty(like, tuple_of(layout.sizes), tuple_of(layout.steps), is_by_rows,
                 static_cast<int>(layout.element));
}

char *ArrayLibrary::address_of(nb::handle array) const {
    return address.is_none() ? data_of(tensor_of(array)) : pointer_from(address(array));
}

void *ArrayLibrary::stream_on(int device) const {
    return device == host_device ? nullptr : pointer_from(stream(device));
}

} // namespace shoal::python
