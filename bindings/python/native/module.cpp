// The extension shoal._native, and the Python exceptions for its failures.
#include "exchange.hpp"
#include "operation.hpp"

#include <nanobind/stl/vector.h>

namespace shoal::python {
namespace {

void raise_linalg_error(const char *reason, const nb::tuple &index) {
    const nb::object type = nb::module_::import_("shoal._errors").attr("LinAlgError");
    PyErr_SetObject(type.ptr(), type(reason, index).ptr());
}

void translate(const std::exception_ptr &thrown, void * /*payload*/) {
    try {
        std::rethrow_exception(thrown);
    } catch (const BlockFailure &failure) {
        raise_linalg_error(failure.what(), nb::tuple(nb::cast(failure.index)));
    } catch (const LibraryError &error) {
        if (error.status == SHOAL_ERROR_SINGULAR)
            return raise_linalg_error(error.what(), nb::tuple());
        PyErr_SetString(error.status == SHOAL_ERROR_INVALID_ARGUMENT ? PyExc_ValueError
                        : error.status == SHOAL_ERROR_OUT_OF_MEMORY  ? PyExc_MemoryError
                        : error.status == SHOAL_ERROR_NOT_SUPPORTED  ? PyExc_NotImplementedError
                                                                     : PyExc_RuntimeError,
                        error.what());
    }
}

} // namespace
} // namespace shoal::python

NB_MODULE(_native, module) {
    using namespace shoal::python;
    // The array libraries' adapters last as long as the process.
    nb::set_leak_warnings(false);
    nb::register_exception_translator(translate);
    module.attr("VERSION") = nb::make_tuple(SHOAL_VERSION_MAJOR, SHOAL_VERSION_MINOR, SHOAL_VERSION_PATCH);
    module.def("release_memory", release_memory);
    bind_operations(module);
    bind_sparse(module);
    nb::module_ low_level = module.def_submodule("lowlevel");
    bind_low_level(low_level);
#ifdef SHOAL_HAS_XLA
    bind_xla(module);
#endif
}
