// Sparse matrices, block-Jacobi and the solvers. shoal/sparse.py has checked the arrays' shapes and types.
#include "exchange.hpp"

#include <nanobind/stl/tuple.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

namespace shoal::python {
namespace {

constexpr Routine<shoal_sbsr_create, shoal_dbsr_create, shoal_cbsr_create, shoal_zbsr_create> bsr_create;
constexpr Routine<shoal_scallback_create, shoal_dcallback_create, shoal_ccallback_create,
                  shoal_zcallback_create>
    callback_create;
constexpr Routine<shoal_soperator_apply, shoal_doperator_apply, shoal_coperator_apply, shoal_zoperator_apply>
    operator_apply;
constexpr Routine<shoal_ssolve, shoal_dsolve, shoal_csolve, shoal_zsolve> solve;

Address address_of(const Tensor &tensor) {
    return {data_of(tensor)};
}

struct Operator {
    ArrayLibrary library;
    Element precision;
    int device, rows;
    shoal_operator handle = nullptr;
    nb::object kept; // what its memory or its callback needs

    // For a callback: the function, the array from which it reads x, and the first exception that it raised.
    nb::object multiply, argument;
    std::exception_ptr failure;

    Operator(ArrayLibrary its_library, const Tensor &values, int64_t its_rows)
        : library(std::move(its_library)), precision(element_of(values).value()),
          device(device_of(values).value()), rows(narrowed(its_rows)) {}
    Operator(const Operator &) = delete;
    Operator &operator=(const Operator &) = delete;

    // Where there is no stream or no queue, the process is ending.
    ~Operator() {
        const nb::error_scope pending;
        try {
            destroy_operator(device, library.stream_on(device), handle);
        } catch (const std::exception &) {
        }
    }

    BorrowedQueue queue() const { return {device, library.stream_on(device)}; }

    Tensor vectors(nb::handle array) const {
        Tensor tensor = library.tensor_of(array);
        if (!tensor.is_valid() || element_of(tensor) != precision || device_of(tensor) != device)
            throw std::invalid_argument("a vector must have the operator's precision, and be on its device");
        return tensor;
    }
};

template <class Call> void without_gil(Call call) {
    const nb::gil_scoped_release released;
    expect_success(call());
}

// CSR has blocks of 1.
std::unique_ptr<Operator> matrix(const ArrayLibrary &library, int64_t rows, int block_size,
                                 nb::handle row_start, nb::handle column, nb::handle values) {
    const Tensor starts = library.tensor_of(row_start), columns = library.tensor_of(column),
                 entries = library.tensor_of(values);
    auto made = std::make_unique<Operator>(library, entries, rows);
    made->kept = nb::make_tuple(row_start, column, values);
    const int layout =
        (starts.itemsize() == 8 ? SHOAL_64_BIT_STARTS : 0) | (block_size > 1 ? SHOAL_ROW_MAJOR_BLOCKS : 0);
    const BorrowedQueue queue = made->queue();
    without_gil([&] {
        return bsr_create(made->precision, shoal_queue{queue}, made->rows / block_size, block_size,
                          address_of(starts), address_of(columns), address_of(entries), layout,
                          &made->handle);
    });
    return made;
}

int call_back(void *context, shoal_queue queue, const void *x, void *y) {
    auto &own = *static_cast<Operator *>(context);
    const nb::gil_scoped_acquire held;
    try {
        const auto bytes = static_cast<size_t>(own.rows * bytes_of(own.precision));
        expect_success(shoal_copy(queue, address_of(own.vectors(own.argument)), x, bytes));
        expect_success(shoal_copy(queue, y, own.vectors(own.multiply(own.argument)).data(), bytes));
        return 0;
    } catch (...) {
        own.failure = std::current_exception();
        return 1;
    }
}

std::unique_ptr<Operator> callback(const ArrayLibrary &library, nb::object multiply, nb::object argument) {
    const Tensor like = library.tensor_of(argument);
    auto made = std::make_unique<Operator>(library, like, like.size());
    made->multiply = std::move(multiply), made->argument = std::move(argument);
    expect_success(callback_create(made->precision, shoal_queue{made->queue()}, made->rows, call_back,
                                   made.get(), &made->handle));
    return made;
}

// With a bad block that is not allowed, it gives None for the operator.
nb::tuple block_jacobi(const Operator &a, int blocking, int size, const std::vector<int> &sizes,
                       bool uses_diagonal, double storage_tolerance) {
    shoal_block_jacobi_options options = {};
    options.blocking = static_cast<shoal_blocking>(blocking), options.size = size,
    options.storage_tolerance = storage_tolerance;
    options.sizes = sizes.empty() ? nullptr : sizes.data(),
    options.count = narrowed(static_cast<int64_t>(sizes.size()));
    options.on_singular = uses_diagonal ? SHOAL_SINGULAR_USES_DIAGONAL : SHOAL_SINGULAR_FAILS;
    auto made = std::make_unique<Operator>(a.library, a.library.tensor_of(a.kept[2]), a.rows);
    shoal_block_jacobi_report report = {};
    shoal_status status = SHOAL_SUCCESS;
    const BorrowedQueue queue = a.queue();
    without_gil([&] {
        status = shoal_block_jacobi_create(queue, a.handle, &options, &made->handle, &report);
        return status == SHOAL_ERROR_SINGULAR ? SHOAL_SUCCESS : status;
    });
    return nb::make_tuple(status ? nb::none() : nb::cast(std::move(made)), report.blocks,
                          report.singular + report.nearly_singular + report.not_finite,
                          report.first_bad_block, report.first_bad_row);
}

// `x` and `y` hold one vector after another.
void apply(const Operator &a, bool is_adjoint, int count, nb::handle x, nb::handle y) {
    const Tensor from = a.vectors(x), to = a.vectors(y);
    const BorrowedQueue queue = a.queue();
    const int ld = std::max(a.rows, 1);
    without_gil([&] {
        return operator_apply(a.precision, shoal_queue{queue}, a.handle,
                              is_adjoint ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS, count, address_of(from), ld,
                              address_of(to), ld);
    });
}

// Lets Ctrl-C end a long solve.
struct Interruption {
    shoal_solver solver;
    std::exception_ptr raised;

    static void poll(void *context, int iteration, double /*residual*/) {
        auto &own = *static_cast<Interruption *>(context);
        if (iteration % 32 != 31)
            return;
        const nb::gil_scoped_acquire held;
        if (PyErr_CheckSignals() == 0)
            return;
        own.raised = std::make_exception_ptr(nb::python_error());
        shoal_solver_stop(own.solver);
    }
};

// Gives the reason to stop, the iterations and the two residuals.
std::tuple<int, int, double, double> solve_system(Operator &a, Operator *m, int method, int restart,
                                                  nb::handle b, nb::handle x, double tolerance,
                                                  int most_iterations) {
    const Tensor sides = a.vectors(b), solution = a.vectors(x);
    const BorrowedQueue queue = a.queue();
    Interruption interruption = {};
    shoal_solve_report report = {};
    shoal_status status = SHOAL_SUCCESS;
    without_gil([&] {
        shoal_solver &solver = interruption.solver;
        expect_success(shoal_solver_create(queue, static_cast<shoal_solver_method>(method), a.handle,
                                           m ? m->handle : nullptr, restart, &solver));
        shoal_solver_set_monitor(solver, Interruption::poll, &interruption);
        status = solve(a.precision, shoal_queue{queue}, solver, address_of(sides), address_of(solution),
                       tolerance, most_iterations, &report);
        return shoal_solver_destroy(queue, solver);
    });
    for (const std::exception_ptr &raised : {interruption.raised, a.failure, m ? m->failure : nullptr})
        if (raised)
            std::rethrow_exception(raised);
    expect_success(status == SHOAL_ERROR_NOT_CONVERGED ? SHOAL_SUCCESS : status);
    return {report.reason, report.iterations, report.residual, report.equilibrated_residual};
}

} // namespace

void bind_sparse(nb::module_ &module) {
    nb::class_<Operator>(module, "Operator")
        .def_static("matrix", matrix)
        .def_static("callback", callback)
        .def("block_jacobi", block_jacobi)
        .def("apply", apply)
        .def("solve", solve_system, nb::arg().none(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg());
}

} // namespace shoal::python
