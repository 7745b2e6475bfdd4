#include "advice.h"

#include "common/messages.h"
#include "matrix_facts.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A residual that rounding keeps above this shows an x that has grown without bound. */
static const double largest_useful_tolerance = 1e-3;

static bool explain_empty_row(const sparse_matrix *a) {
    const int row = find_empty_row(a);
    if (row >= 0)
        say("row %d has no entries other than zero, so the matrix itself is singular", row + 1);
    return row >= 0;
}

static bool explain_zero_sums(const sparse_matrix *a) {
    const bool is_singular = rows_sum_to_zero(a);
    if (is_singular)
        say("every row sums to zero, so the matrix is singular and most right-hand sides have no solution; a "
            "boundary condition may be missing");
    return is_singular;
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
    const bool is_singular = explain_empty_row(a) || explain_zero_sums(a);
    if (is_singular || report->blocks == 1) {
        say("%sif there is a solution all the same, --on-singular diagonal may find one",
            is_singular ? "" : "that block is the whole matrix; ");
        return;
    }
    const int zeros = count_zeros_on_diagonal(a);
    if (zeros)
        say("the diagonal is zero in %d of %d rows; reordering the rows to put large entries on it may help",
            zeros, a->rows);
    say("try another --block size, --on-singular diagonal to go on with such blocks' diagonals, or --block "
        "none");
}

static bool explain_asymmetry(shoal_solver_method method, const sparse_matrix *a) {
    int i = 0, j = 0;
    if (!find_asymmetry(a, &i, &j))
        return false;
    say("%s needs a %s matrix, but entry (%d,%d) is not %s (%d,%d); try --solver auto", method_name(method),
        a->imaginary ? "Hermitian" : "symmetric", i + 1, j + 1,
        a->imaginary ? "the conjugate of" : "equal to", j + 1, i + 1);
    return true;
}

static bool explain_rounding(const problem *given, int column, double residual) {
    const double level = rounding_level(&given->matrix, given->is_complex, column_of(given, given->b, column),
                                        column_of(given, given->x, column));
    if (!(residual <= 10 * level))
        return false;
    if (residual < largest_useful_tolerance)
        say("the residual is down to rounding errors; try --tol %.0e", pow(10, ceil(log10(residual))));
    else
        say("x is so large that its rounding errors make up the residual, so the matrix is singular or "
            "nearly so");
    return true;
}

static bool explain_wrong_method(const solve_outcome *outcome) {
    if (outcome->method == SHOAL_SOLVER_JACOBI && !outcome->was_gaining)
        say("the Jacobi iteration stalls or diverges unless the diagonal blocks dominate; try --solver auto");
    else if (is_cg(outcome->method) && outcome->report.reason == SHOAL_STOP_BREAKDOWN)
        say("%s needs a positive or negative definite matrix; try --solver auto",
            method_name(outcome->method));
    else
        return false;
    return true;
}

enum { REMEDIES_SIZE = 256 };

static void add_remedy(char remedies[REMEDIES_SIZE], bool can_help, const char *remedy) {
    const size_t length = strlen(remedies);
    if (can_help)
        snprintf(remedies + length, REMEDIES_SIZE - length, "%s%s", length ? ", or " : "", remedy);
}

static void suggest_remedies(const solve_options *options, const sparse_matrix *a, int largest_block,
                             const solve_outcome *outcome) {
    const solve_settings *const settings = &options->settings;
    const bool has_restarted = is_gmres(outcome->method) && outcome->report.iterations > settings->restart,
               has_diagonal = count_zeros_on_diagonal(a) == 0;
    const shoal_solver_method automatic = suits_cg(a) ? SHOAL_SOLVER_CG : SHOAL_SOLVER_GMRES;
    char remedies[REMEDIES_SIZE] = "";
    add_remedy(remedies, outcome->was_gaining, "a higher --max-iterations");
    add_remedy(remedies, !options->is_automatic && (outcome->method != automatic || !outcome->was_gaining),
               "--solver auto");
    add_remedy(remedies, has_restarted && settings->restart < a->rows && settings->restart < MAX_RESTART,
               "a higher --restart");
    add_remedy(remedies, largest_block == 0 && has_diagonal, "--block auto");
    add_remedy(remedies,
               largest_block > 0 && largest_block < a->rows && largest_block < SHOAL_MAX_JACOBI_BLOCK,
               "a larger --block");
    add_remedy(remedies, !has_diagonal, "reordering the rows to put large entries on the diagonal");
    if (remedies[0])
        say("try %s", remedies);
    else
        say("the matrix may be singular");
}

void explain_failed_solve(const solve_options *options, const problem *given, int column, int largest_block,
                          const solve_outcome *outcome) {
    const sparse_matrix *const a = &given->matrix;
    const shoal_solve_report *const report = &outcome->report;
    const char *const event = report->reason == SHOAL_STOP_LIMIT       ? "reached its limit"
                              : report->reason == SHOAL_STOP_BREAKDOWN ? "broke down"
                                                                       : "met a NaN or an infinity";
    char which[32] = "";
    if (given->columns > 1)
        snprintf(which, sizeof which, "column %d is ", column + 1);
    say("%snot converged to %g: %s %s at iteration %d", which, options->settings.tolerance,
        method_name(outcome->method), event, report->iterations);
    if (explain_empty_row(a) || explain_rounding(given, column, worse_residual(report)) ||
        (!outcome->was_gaining && explain_zero_sums(a)) ||
        (is_cg(outcome->method) && explain_asymmetry(outcome->method, a)))
        return;
    if (options->is_automatic || !explain_wrong_method(outcome))
        suggest_remedies(options, a, largest_block, outcome);
}
