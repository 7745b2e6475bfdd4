// geqrf and orgqr of blocks that are too large for registers.
//
// Most go through strips in one launch. The columns of the others go in runs, each of which is halved until
// strips fit. A run's reflectors reach the later columns by gemm. A list has no scratch for that, since the
// host cannot count its blocks, so there, as within a run, they go through ormqr's own kernels.
#pragma once

#include "geqrf/ormqr_by_gemm.cuh"
#include "geqrf/qr_general.cuh"
#include "geqrf/qr_launch.cuh"

namespace shoal {

template <class T> class BlockedQr {
public:
    static shoal_status factor(const routine_call *call, const QrProblem &problem) {
        return whole_or_in_runs<GeqrfInStrips<T>>(call, problem, &BlockedQr::factor_runs);
    }

    static shoal_status form_q(const routine_call *call, const QrProblem &problem) {
        return whole_or_in_runs<OrgqrInStrips<T>>(call, problem, &BlockedQr::form_runs);
    }

private:
    BlockedQr(const routine_call *caller, const QrProblem &blocks, void *room)
        : call(caller), whole(blocks), scratch(room), run_width(qr_run_width<T>(caller, blocks)) {}

    template <class Kernel>
    static shoal_status whole_or_in_runs(const routine_call *call, const QrProblem &problem,
                                         shoal_status (BlockedQr::*job)() const) {
        const auto in_runs = [&] { return with_any_scratch(call, problem, job); };
        return std::max(problem.m.bound, problem.n.bound) <=
                           scaled_to_card(call, tuning::largest_qr_in_strips<T>) ||
                       problem.n.bound <= 2 * tuning::narrow_qr_run
                   ? qr_in_strips_or<Kernel>(call, problem, in_runs)
                   : in_runs();
    }

    static shoal_status with_any_scratch(const routine_call *call, const QrProblem &problem,
                                         shoal_status (BlockedQr::*job)() const) {
        // Up to n = 128 a block's bits must not depend on the batch count, by which gemm may choose cuBLAS.
        if (problem.batch.list || problem.n.bound <= tuning::narrow_qr_run + tuning::fewest_columns_for_gemm)
            return (BlockedQr(call, problem, nullptr).*job)();
        return in_qr_rounds<T>(call, problem, problem.n.bound, [&](const QrProblem &round, void *room) {
            return (BlockedQr(call, round, room).*job)();
        });
    }

    shoal_status factor_runs() const {
        const int steps = std::min(whole.m.bound, whole.n.bound);
        shoal_status status = SHOAL_SUCCESS;
        for (int first = 0, end = 0; first < steps && !status; first = end) {
            end = first + std::min(run_width, steps - first);
            status = factor_columns(first, end);
            if (!status)
                status = reflect(first, end, whole.n.bound, true);
        }
        return status;
    }

    shoal_status form_runs() const {
        const int n = std::min(whole.m.bound, whole.n.bound);
        shoal_status status = SHOAL_SUCCESS;
        for (int first = (n - 1) / run_width * run_width; first >= 0 && !status; first -= run_width) {
            const int end = first + std::min(run_width, n - first);
            status = reflect(first, end, n, false);
            if (!status)
                status = form_columns(first, end);
        }
        return status;
    }

    shoal_status factor_columns(int first, int end) const {
        return qr_in_strips_or<GeqrfInStrips<T>>(call, panel(first, end), [&] {
            if (end - first <= panel_width)
                return launch_over_batch<GeqrfGeneral<T>>(call, panel(first, end));
            const int middle = first + whole_panels((end - first) / 2);
            shoal_status status = factor_columns(first, middle);
            if (!status)
                status = reflect(first, middle, end, true);
            return status ? status : factor_columns(middle, end);
        });
    }

    shoal_status form_columns(int first, int end) const {
        return qr_in_strips_or<OrgqrInStrips<T>>(call, panel(first, end), [&] {
            if (end - first <= panel_width)
                return launch_over_batch<OrgqrGeneral<T>>(call, panel(first, end));
            const int middle = first + whole_panels((end - first) / 2);
            shoal_status status = form_columns(middle, end);
            if (!status)
                status = reflect(first, middle, end, false);
            return status ? status : form_columns(first, middle);
        });
    }

    // Applies the reflectors from `first` to before `middle` to the columns from there to before `end`.
    shoal_status reflect(int first, int middle, int end, bool is_adjoint) const {
        QrProblem product = whole;
        product.columns = range_of(whole.n, middle, end), product.b = part_from(whole.a, 0, middle),
        product.is_adjoint = is_adjoint;
        product = run_of_reflectors(product, first, middle);
        if (product.columns.bound == 0 || product.k.bound == 0)
            return SHOAL_SUCCESS;
        return scratch && product.columns.bound >= tuning::fewest_columns_for_gemm
                   ? reflect_by_gemm<T>(call, product, scratch)
                   : ormqr_directly<T>(call, product);
    }

    QrProblem panel(int first, int end) const {
        QrProblem part = whole;
        part.m = after(whole.m, first), part.n = range_of(whole.n, first, end),
        part.k = range_of(whole.k, first, end);
        part.a = part_from(whole.a, first, first);
        return part;
    }

    const routine_call *call;
    const QrProblem &whole;
    void *scratch; // or NULL
    int run_width;
};

} // namespace shoal
