#include "low_level.hpp"

#include <nanobind/stl/string.h>

#include <iterator>
#include <memory>
#include <sstream>

namespace shoal::python {
namespace {

struct Queue {
    std::unique_ptr<shoal_queue_state, decltype(&shoal_queue_destroy)> handle{nullptr, shoal_queue_destroy};
    int device = host_device;

    template <class Create> static Queue made_by(Create create) {
        Queue queue;
        shoal_queue made = nullptr;
        expect_success(create(&made));
        queue.handle.reset(made);
        expect_success(shoal_queue_get_device(made, &queue.device));
        return queue;
    }
};

[[noreturn]] void refuse(const Argument &argument, const char *rule) {
    throw nb::type_error((std::string(argument.name) + " must be " + rule).c_str());
}

void call(const LowLevelRoutine &routine, const std::vector<std::string> &names, const nb::args &positional,
          const nb::kwargs &named) {
    std::vector<Argument> arguments;
    for (const std::string &name : names) {
        const size_t place = arguments.size();
        if (place >= positional.size() && !named.contains(name.c_str()))
            break;
        arguments.push_back(
            {place < positional.size() ? nb::handle(positional[place]) : nb::handle(named[name.c_str()]),
             name.c_str(), host_device});
    }
    if (arguments.size() != names.size() || positional.size() + named.size() != names.size())
        throw nb::type_error(
            (std::string(routine.name) + " takes these arguments: " + routine.parameters).c_str());
    int device = host_device;
    expect_success(shoal_queue_get_device(arguments[0].queue(), &device));
    for (Argument &argument : arguments)
        argument.device = device;
    expect_success(routine.call(routine.function, arguments.data()));
}

void bind_queue(nb::module_ &module) {
    nb::class_<Queue>(module, "Queue")
        .def_static(
            "host",
            [](int threads) {
                return Queue::made_by(
                    [&](shoal_queue *queue) { return shoal_queue_create_host(queue, threads); });
            },
            nb::arg("threads") = 0)
        .def_static(
            "cuda",
            [](int device, uintptr_t stream) {
                // NOLINTNEXTLINE(performance-no-int-to-ptr): Python knows a stream by its address
                void *address = reinterpret_cast<void *>(stream);
                return Queue::made_by(
                    [&](shoal_queue *queue) { return shoal_queue_create_cuda(queue, device, address); });
            },
            nb::arg("device") = 0, nb::arg("stream") = 0)
        .def(
            "sync", [](const Queue &queue) { expect_success(shoal_queue_sync(queue.handle.get())); },
            nb::call_guard<nb::gil_scoped_release>());
}

} // namespace

shoal_queue Argument::queue() const {
    if (!nb::isinstance<Queue>(given))
        refuse(*this, "a Queue");
    return nb::cast<const Queue &>(given).handle.get();
}

int64_t Argument::integer(int64_t lowest, int64_t highest) const {
    int64_t value = 0;
    if (!nb::try_cast(given, value) || value < lowest || value > highest)
        refuse(*this, highest == INT64_MAX ? "an integer of 64 bits" : "an integer of 32 bits");
    return value;
}

std::complex<double> Argument::number(bool may_be_complex) const {
    std::complex<double> value;
    if (!nb::try_cast(given, value) || (!may_be_complex && value.imag() != 0))
        refuse(*this, may_be_complex ? "a number" : "a real number");
    return value;
}

// A grid's sizes and steps are in host memory, whatever the queue.
bool Argument::is_about_a_grid() const {
    const std::string_view own = name;
    return own == "sizes" || own.substr(0, 5) == "steps";
}

void *Argument::pointer(nb::dlpack::dtype type, bool is_written, bool is_on_host) const {
    if (given.is_none())
        return nullptr;
    if (nb::isinstance<nb::int_>(given))
        return reinterpret_cast<void *>(nb::cast<uintptr_t>(given)); // NOLINT(performance-no-int-to-ptr)
    Tensor tensor;
    if (!nb::try_cast(given, tensor, false) || tensor.dtype() != type)
        refuse(*this, "None, an address, or an array of the type that the routine takes");
    if (device_of(tensor) != (is_on_host ? host_device : device))
        refuse(*this, is_on_host ? "in host memory" : "in the queue's memory");
    if (nb::ndarray<> writable; is_written && !nb::try_cast(given, writable, false))
        refuse(*this, "writable");
    return data_of(tensor);
}

void bind_low_level(nb::module_ &module) {
    bind_queue(module);
    for (const auto &[name, value] : low_level_constants())
        module.attr(name) = value;
    for (const LowLevelRoutine &routine : low_level_routines()) {
        std::istringstream words(routine.parameters);
        const std::vector<std::string> names{std::istream_iterator<std::string>(words), {}};
        const std::string text = std::string("Arguments: ") + routine.parameters + "\n\n" + routine.contract;
        module.def(
            routine.name,
            [routine, names](const nb::args &positional, const nb::kwargs &named) {
                call(routine, names, positional, named);
            },
            text.c_str());
    }
    // Each takes the sizes of one line, and gives the length of its factors.
    for (const auto &[name, length_of] : {std::pair{"gttrf_length", &shoal_gttrf_length},
                                          {"gttrf_periodic_length", &shoal_gttrf_periodic_length},
                                          {"gptrf_length", &shoal_gptrf_length},
                                          {"gptrf_periodic_length", &shoal_gptrf_periodic_length}})
        module.def(name, [function = length_of](int n) {
            int64_t length = 0;
            expect_success(function(n, &length));
            return length;
        });
    for (const auto &[name, length_of] : {std::pair{"bttrf_length", &shoal_bttrf_length},
                                          {"bttrf_periodic_length", &shoal_bttrf_periodic_length}})
        module.def(name, [function = length_of](int rows, int b) {
            int64_t length = 0;
            expect_success(function(rows, b, &length));
            return length;
        });
}

} // namespace shoal::python
