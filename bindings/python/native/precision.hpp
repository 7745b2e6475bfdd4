// Calling the library's routines in a precision that is known only at run time.
#pragma once

#include <shoal/shoal.h>

#include <stdexcept>

namespace shoal::python {

// The first four are the precisions, in the library's order.
enum class Element { float32, float64, complex64, complex128, int32 };

constexpr bool is_complex(Element element) {
    return element == Element::complex64 || element == Element::complex128;
}

constexpr Element real_part_of(Element element) {
    return element == Element::complex64    ? Element::float32
           : element == Element::complex128 ? Element::float64
                                            : element;
}

constexpr int64_t bytes_of(Element element) {
    return (real_part_of(element) == Element::float64 ? 8 : 4) * int64_t{is_complex(element) ? 2 : 1};
}

struct LibraryError : std::runtime_error {
    shoal_status status;

    explicit LibraryError(shoal_status its_status)
        : std::runtime_error(shoal_last_error()), status(its_status) {}
};

inline void expect_success(shoal_status status) {
    if (status != SHOAL_SUCCESS)
        throw LibraryError(status);
}

// These two become whatever pointer or scalar a precision's routine takes.
struct Address {
    void *value = nullptr;

    template <class T> operator T *() const { return static_cast<T *>(value); }
};

struct Number {
    double value;

    operator float() const { return static_cast<float>(value); }
    operator double() const { return value; }
    template <class R> operator std::complex<R>() const { return static_cast<R>(value); }
};

template <auto S, auto D, auto C, auto Z> struct Routine {
    template <class... Arguments> shoal_status operator()(Element precision, Arguments... arguments) const {
        return precision == Element::float32     ? S(arguments...)
               : precision == Element::float64   ? D(arguments...)
               : precision == Element::complex64 ? C(arguments...)
                                                 : Z(arguments...);
    }
};

} // namespace shoal::python
