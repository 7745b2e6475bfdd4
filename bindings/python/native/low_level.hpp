// Binds a routine of the C interface as it is. Its parameters' types say how Python's arguments are
// converted.
#pragma once

#include "exchange.hpp"

#include <nanobind/stl/complex.h>

#include <tuple>
#include <utility>
#include <vector>

namespace shoal::python {

// One argument from Python, for the parameter of that name.
struct Argument {
    nb::handle given;
    const char *name;
    int device; // the queue's

    shoal_queue queue() const;
    int64_t integer(int64_t lowest, int64_t highest) const;
    std::complex<double> number(bool may_be_complex) const;

    // None, an address, or an array of that type.
    void *pointer(nb::dlpack::dtype type, bool is_written, bool is_on_host) const;

    template <class T> T as() const {
        using Target = std::remove_const_t<std::remove_pointer_t<T>>;
        if constexpr (std::is_same_v<T, shoal_queue>)
            return queue();
        else if constexpr (std::is_pointer_v<T> && std::is_pointer_v<Target>)
            return static_cast<T>(pointer(nb::dtype<int64_t>(), false, false));
        else if constexpr (std::is_pointer_v<T>)
            return static_cast<T>(
                pointer(nb::dtype<Target>(), std::is_same_v<T, Target *>, is_about_a_grid()));
        else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
            return static_cast<T>(sizeof(T) == 8 ? integer(INT64_MIN, INT64_MAX)
                                                 : integer(INT32_MIN, INT32_MAX));
        else if constexpr (std::is_floating_point_v<T>)
            return static_cast<T>(number(false).real());
        else
            return static_cast<T>(number(true));
    }

private:
    bool is_about_a_grid() const;
};

struct LowLevelRoutine {
    const char *name, *parameters, *contract; // the parameters' names have spaces between them
    void (*function)();
    shoal_status (*call)(void (*function)(), const Argument *arguments);
};

template <class... Parameters, size_t... I>
shoal_status convert_and_call(void (*function)(), const Argument *arguments,
                              std::index_sequence<I...> /*places*/) {
    const std::tuple<Parameters...> converted{arguments[I].as<Parameters>()...};
    const nb::gil_scoped_release released;
    return std::apply(reinterpret_cast<shoal_status (*)(Parameters...)>(function), converted);
}

template <class... Parameters> shoal_status call_with(void (*function)(), const Argument *arguments) {
    return convert_and_call<Parameters...>(function, arguments, std::index_sequence_for<Parameters...>());
}

template <class... Parameters>
LowLevelRoutine routine(const char *name, shoal_status (*function)(Parameters...), const char *parameters,
                        const char *contract) {
    return {name, parameters, contract, reinterpret_cast<void (*)()>(function), call_with<Parameters...>};
}

// generated/low_level_routines.cpp has these.
std::vector<LowLevelRoutine> low_level_routines();
std::vector<std::pair<const char *, int>> low_level_constants();

} // namespace shoal::python
