// Arrays from Python, by DLPack.
#pragma once

#include "operand.hpp"
#include "queues.hpp"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

namespace shoal::python {

namespace nb = nanobind;

// It keeps the array's memory alive.
using Tensor = nb::ndarray<nb::ro>;

// host_device, the number of a CUDA GPU, or nothing.
std::optional<int> device_of(const Tensor &tensor);

std::optional<Element> element_of(const Tensor &tensor);

// A Tensor is read-only so that any array can be one. Results are written through this.
inline char *data_of(const Tensor &tensor) {
    return static_cast<char *>(const_cast<void *>(tensor.data()));
}

// False if the library cannot work on it as it is.
bool describe(const Tensor &tensor, Array &array);

// The four functions through which an array library is reached. shoal/_frameworks has them.
struct ArrayLibrary {
    nb::object exported; // (array) gives a DLPack capsule that no stream has waited for, or is None
    nb::object empty;    // (like, shape, steps, whether those are row-major, element) gives a new array
    nb::object address;  // (array) gives that of its data for less than an export, or is None
    nb::object stream;   // (device) gives the address of its current stream

    // Invalid if it cannot be exported.
    Tensor tensor_of(nb::handle array) const;

    nb::object allocate(nb::handle like, const Array &layout, bool is_by_rows) const;
    char *address_of(nb::handle array) const;
    void *stream_on(int device) const;
};

void bind_operations(nb::module_ &module);
void bind_sparse(nb::module_ &module);
void bind_low_level(nb::module_ &module);
void bind_xla(nb::module_ &module);

} // namespace shoal::python
