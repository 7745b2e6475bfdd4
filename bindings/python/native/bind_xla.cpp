// Running an operation for XLA's foreign function interface, which JAX uses. Inputs are row-major, and the
// results have their slots' orders.
#include "exchange.hpp"
#include "operation.hpp"

#include <xla/ffi/api/ffi.h>

#include <memory>

namespace shoal::python {
namespace {

namespace ffi = xla::ffi;

Element element_of(ffi::DataType type) {
    const ffi::DataType types[] = {ffi::F32, ffi::F64, ffi::C64, ffi::C128, ffi::S32};
    const auto *found = std::find(std::begin(types), std::end(types), type);
    if (found == std::end(types))
        throw std::invalid_argument("Shoal has no such precision");
    return static_cast<Element>(found - types);
}

Array array_of(const ffi::AnyBuffer &buffer) {
    Array array;
    array.data = static_cast<char *>(buffer.untyped_data()),
    array.element = element_of(buffer.element_type());
    if (buffer.dimensions().size() > most_axes)
        throw std::invalid_argument("an array has too many axes");
    for (const int64_t size : buffer.dimensions())
        array.sizes.append(size);
    array.steps.rank = array.sizes.rank;
    int64_t count = 1;
    for (int axis = array.sizes.rank - 1; axis >= 0; count *= array.sizes[axis--])
        array.steps[axis] = count;
    return array;
}

struct Request {
    ffi::RemainingArgs arguments;
    ffi::RemainingRets returns;
    int64_t number;
    ffi::Span<const double> options;
    bool checks;

    void run(int device, void *stream, const Allocator &allocate) const {
        const Operation &operation = operations().at(static_cast<size_t>(number));
        Array inputs[most_inputs], results[most_results];
        for (size_t i = 0; i < operation.inputs.size(); i++)
            inputs[i] = array_of(arguments.get<ffi::AnyBuffer>(i).value());
        const Shapes shapes = Shapes::of(operation, inputs, options.begin()).value();
        for (size_t i = 0; i < operation.results.size(); i++) {
            results[i] = shapes.layout_of(operation.results[i]);
            results[i].data = static_cast<char *>(returns.get<ffi::AnyBuffer>(i).value()->untyped_data());
        }
        shapes.run(BorrowedQueue(device, stream), device == host_device, allocate, inputs, results, checks);
    }

    ffi::Error answer(int device, void *stream, const Allocator &allocate) const {
        try {
            run(device, stream, allocate);
            return ffi::Error::Success();
        } catch (const BlockFailure &failure) {
            std::string index;
            for (const int64_t each : failure.index)
                index += (index.empty() ? " in block " : ", ") + std::to_string(each);
            return ffi::Error::InvalidArgument(std::string("shoal.LinAlgError: ") + failure.what() + index);
        } catch (const std::exception &error) {
            return ffi::Error::Internal(error.what());
        }
    }
};

ffi::Error run_on_host(ffi::RemainingArgs arguments, ffi::RemainingRets returns, int64_t number,
                       ffi::Span<const double> options, bool checks) {
    std::vector<std::unique_ptr<char[]>> temporaries;
    return Request{arguments, returns, number, options, checks}.answer(
        host_device, nullptr, [&](Element element, int64_t count) {
            return temporaries.emplace_back(new char[static_cast<size_t>(count * bytes_of(element))]).get();
        });
}

ffi::Error run_on_gpu(ffi::RemainingArgs arguments, ffi::RemainingRets returns, int64_t number,
                      ffi::Span<const double> options, bool checks, int32_t device, void *stream,
                      ffi::ScratchAllocator scratch) {
    return Request{arguments, returns, number, options, checks}.answer(
        device, stream, [&](Element element, int64_t count) {
            const std::optional<void *> memory =
                scratch.Allocate(static_cast<size_t>(count * bytes_of(element)), 16);
            if (!memory)
                throw std::runtime_error("XLA has no memory for Shoal's copy of an operand");
            return *memory;
        });
}

auto common_binding() {
    return ffi::Ffi::Bind()
        .RemainingArgs()
        .RemainingRets()
        .Attr<int64_t>("operation")
        .Attr<ffi::Span<const double>>("options")
        .Attr<bool>("checks");
}

XLA_FFI_DEFINE_HANDLER(host_handler, run_on_host, common_binding());
XLA_FFI_DEFINE_HANDLER(gpu_handler, run_on_gpu,
                       common_binding()
                           .Ctx<ffi::DeviceOrdinal>()
                           .Ctx<ffi::PlatformStream<void *>>()
                           .Ctx<ffi::ScratchAllocator>());

} // namespace

void bind_xla(nb::module_ &module) {
    nb::dict handlers;
    handlers["cpu"] = nb::capsule(reinterpret_cast<void *>(host_handler));
    handlers["CUDA"] = nb::capsule(reinterpret_cast<void *>(gpu_handler));
    module.attr("XLA_HANDLERS") = handlers;
}

} // namespace shoal::python
