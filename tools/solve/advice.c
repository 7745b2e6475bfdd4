#include "advice.h"

#include "messages.h"

#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Far above what assembly and printing leave between two entries that are meant to be equal. */
static const double asymmetry_tolerance = 1e-10;

/* A residual below this is unlikely to fall further in double precision. */
static const double rounding_level = 1e-14;

static int compare_columns(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static double complex entry_at(const sparse_matrix *a, int row, int column) {
    const int *const found =
        bsearch(&column, a->column + a->row_start[row], (size_t)(a->row_start[row + 1] - a->row_start[row]),
                sizeof column, compare_columns);
    if (!found)
        return 0;
    return a->value[found - a->column] + (a->imaginary ? a->imaginary[found - a->column] : 0) * I;
}

static int count_zeros_on_diagonal(const sparse_matrix *a) {
    int zeros = 0;
    for (int row = 0; row < a->rows; row++)
        zeros += entry_at(a, row, row) == 0;
    return zeros;
}

static bool explain_empty_row(const sparse_matrix *a) {
    for (int row = 0; row < a->rows; row++)
        if (a->row_start[row] == a->row_start[row + 1]) {
            say("row %d has no entries, so the matrix itself is singular", row + 1);
            return true;
        }
    return false;
}

void explain_singular_blocks(const solve_options *options, const sparse_matrix *a,
                             const shoal_block_jacobi_report *report, const shoal_block *first) {
    const int count = report->singular + report->nearly_singular + report->not_finite;
    char nearly[64] = "", rows[64];
    if (report->nearly_singular)
        snprintf(nearly, sizeof nearly, " (%d only to working precision)", report->nearly_singular);
    if (first->size == 1)
        snprintf(rows, sizeof rows, "row %d", first->first_row + 1);
    else
        snprintf(rows, sizeof rows, "rows %d to %d", first->first_row + 1, first->first_row + first->size);
    say("%d of %d diagonal blocks %s singular%s; the first is block %d, %s", count, report->blocks,
        count == 1 ? "is" : "are", nearly, report->first_bad_block + 1, rows);
    if (options->blocks.on_singular == SHOAL_SINGULAR_USES_DIAGONAL) {
        say("going on with the diagonal entries of each singular block");
        return;
    }
    const int zeros = count_zeros_on_diagonal(a);
    if (!explain_empty_row(a) && zeros)
        say("the diagonal is zero in %d of %d rows; reordering the rows to put large entries on it may help",
            zeros, a->rows);
    say("try another --block size, --on-singular diagonal to go on with such blocks' diagonals, or --block "
        "none");
}

static bool explain_asymmetry(const sparse_matrix *a) {
    for (int i = 0; i < a->rows; i++) {
        const double row_scale = sqrt(cabs(entry_at(a, i, i)));
        for (int64_t k = a->row_start[i]; k < a->row_start[i + 1]; k++) {
            const int j = a->column[k];
            const double complex entry = entry_at(a, i, j);
            const double scale = fmax(cabs(entry), row_scale * sqrt(cabs(entry_at(a, j, j))));
            if (cabs(entry - conj(entry_at(a, j, i))) <= asymmetry_tolerance * scale)
                continue;
            say("cg needs a %s matrix, but entry (%d,%d) is not %s (%d,%d); try --solver gmres or bicgstab",
                a->imaginary ? "Hermitian" : "symmetric", i + 1, j + 1,
                a->imaginary ? "the conjugate of" : "equal to", j + 1, i + 1);
            return true;
        }
    }
    return false;
}

static const char *remedy_for(shoal_solver_method method, const shoal_solve_report *report) {
    const bool was_gaining = report->reason == SHOAL_STOP_LIMIT && report->residual <= 1;
    if (method == SHOAL_SOLVER_JACOBI)
        return was_gaining
                   ? "the Jacobi iteration is slow; try --solver gmres, or a higher --max-iterations"
                   : "the Jacobi iteration diverges unless the diagonal blocks dominate; try --solver gmres";
    if (method == SHOAL_SOLVER_CG && report->reason == SHOAL_STOP_BREAKDOWN)
        return "cg needs a positive or negative definite matrix; try --solver gmres";
    if (method == SHOAL_SOLVER_GMRES && report->reason == SHOAL_STOP_LIMIT)
        return "try a higher --max-iterations or --restart, a larger --block, or --solver bicgstab";
    if (method == SHOAL_SOLVER_GMRES)
        return "the matrix may be singular or badly scaled; check it, or try another --block";
    return report->reason == SHOAL_STOP_LIMIT
               ? "try a higher --max-iterations, a larger --block, or --solver gmres"
               : "try --solver gmres, or another --block";
}

void explain_failed_solve(const solve_options *options, const sparse_matrix *a,
                          const shoal_solve_report *report) {
    const solve_settings *const settings = &options->settings;
    const char *const event = report->reason == SHOAL_STOP_LIMIT       ? "reached its limit"
                              : report->reason == SHOAL_STOP_BREAKDOWN ? "broke down"
                                                                       : "met a NaN or an infinity";
    say("not converged to %g: %s %s at iteration %d", settings->tolerance, method_name(settings->method),
        event, report->iterations);
    if ((settings->method == SHOAL_SOLVER_CG && explain_asymmetry(a)) || explain_empty_row(a))
        return;
    say("%s", report->residual < rounding_level
                  ? "the residual is down to rounding errors; try a larger --tol"
                  : remedy_for(settings->method, report));
}
