/* shoal-solve: a Matrix Market file, block-Jacobi and an iterative solver. */
#include "advice.h"
#include "attempts.h"
#include "common/messages.h"
#include "common/output_file.h"
#include "matrix/matrix_market.h"
#include "matrix_facts.h"
#include "options.h"
#include "problem.h"
#include "progress.h"
#include "solve/clock.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

const char program_name[] = "shoal-solve";

typedef struct {
    solve_options options;
    output_file output, history;
    FILE *summary; /* standard output, unless a file goes there */
    problem given;
    shoal_queue queue;
    linear_system system;
    shoal_operator preconditioner;
    int largest_block;
    progress steps;
    /* Of all columns: the first failure, the most iterations and the largest residuals. */
    shoal_solve_report report;
    int failed_column; /* the first */
    solve_outcome failure;
} solve_run;

static bool succeeds(shoal_status status) {
    return status == SHOAL_SUCCESS || FAIL("%s", shoal_last_error());
}

static bool check_outputs(solve_run *run) {
    const char *const inputs[] = {run->options.matrix_path, run->options.rhs_path};
    const int count = sizeof inputs / sizeof inputs[0];
    run->output = (output_file){.option = "--output", .path = run->options.output_path};
    run->history = (output_file){.option = "--history", .path = run->options.history_path};
    if (!output_file_check(&run->output, inputs, count) || !output_file_check(&run->history, inputs, count))
        return false;
    run->summary =
        run->output.standard_stream == stdout || run->history.standard_stream == stdout ? stderr : stdout;
    return output_files_differ(&run->output, &run->history);
}

static bool load_system(solve_run *run) {
    const problem *const given = &run->given;
    int device = 0;
    if (!succeeds(shoal_queue_create(&run->queue)) || !succeeds(shoal_queue_get_device(run->queue, &device)))
        return false;
    fprintf(stderr, "  reading %s\n", run->options.matrix_path);
    if (!problem_load(run->options.matrix_path, run->options.rhs_path, &run->given))
        return false;
    const sparse_matrix *const a = &given->matrix;
    fprintf(run->summary, "matrix: %d x %d, %" PRId64 " entries, %s\n", a->rows, a->columns,
            a->row_start[a->rows], a->imaginary ? "complex" : "real");
    if (device >= 0)
        fprintf(run->summary, "back end: CUDA, device %d\n", device);
    else
        fputs("back end: host\n", run->summary);
    return succeeds(linear_system_create(run->queue, a, given->is_complex,
                                         given->is_complex ? given->paired_values : a->value, given->b,
                                         &run->system));
}

static bool precondition(solve_run *run) {
    if (!run->options.is_preconditioned) {
        fputs("preconditioner: none\n", run->summary);
        return true;
    }
    /* Always with the fallback, because only a preconditioner that exists can tell a bad block's size. */
    shoal_block_jacobi_options blocks = run->options.blocks;
    blocks.on_singular = SHOAL_SINGULAR_USES_DIAGONAL;
    shoal_block_jacobi_report report;
    if (!succeeds(
            shoal_block_jacobi_create(run->queue, run->system.a, &blocks, &run->preconditioner, &report)))
        return false;
    fprintf(run->summary, "preconditioner: block-Jacobi, blocks %d, largest %d\n", report.blocks,
            report.largest_size);
    run->largest_block = report.largest_size;
    if (blocks.storage_tolerance > 0)
        fprintf(run->summary, "inverses: %d in 16 bits, %d in 32, %d in 64\n", report.in_16_bits,
                report.in_32_bits, report.in_64_bits);
    if (report.first_bad_block < 0)
        return true;
    shoal_block first;
    if (!succeeds(shoal_block_jacobi_get_blocks(run->queue, run->preconditioner, report.first_bad_block, 1,
                                                &first)))
        return false;
    explain_singular_blocks(&run->options, &run->given.matrix, &report, &first);
    return run->options.blocks.on_singular == SHOAL_SINGULAR_USES_DIAGONAL;
}

/* It comes after the preconditioner, whose blocks then do not depend on the format. */
static bool convert(solve_run *run) {
    if (run->options.format != SHOAL_FORMAT_CSR) {
        shoal_operator converted = NULL;
        const shoal_status status =
            shoal_matrix_convert(run->queue, run->system.a,
                                 &(const shoal_convert_options){.format = run->options.format}, &converted);
        if (status)
            return status == SHOAL_ERROR_NOT_SUPPORTED
                       ? FAIL("%s, such as --format hybrid or auto", shoal_last_error())
                       : succeeds(status);
        shoal_operator_destroy(run->queue, run->system.a);
        run->system.a = converted;
    }
    shoal_matrix_description is;
    if (!succeeds(shoal_matrix_describe(run->system.a, &is)))
        return false;
    fprintf(run->summary, "format: %s", format_name(is.format));
    if (is.format == SHOAL_FORMAT_BSR)
        fprintf(run->summary, ", blocks of %d", is.block_size);
    fprintf(run->summary, ", %" PRId64 " values\n", is.stored);
    return true;
}

static void add_to_report(shoal_solve_report *all, const shoal_solve_report *one) {
    if (all->reason == SHOAL_STOP_CONVERGED)
        all->reason = one->reason;
    if (one->iterations > all->iterations)
        all->iterations = one->iterations;
    all->residual = fmax(all->residual, one->residual);
    all->equilibrated_residual = fmax(all->equilibrated_residual, one->equilibrated_residual);
}

static bool solve_column(solve_run *run, const solve_settings *settings, int column) {
    const problem *const given = &run->given;
    solve_outcome outcome;
    shoal_status status =
        shoal_copy(run->queue, run->system.b, column_of(given, given->b, column), run->system.vector_bytes);
    if (!status)
        status = attempt_solve(&run->system, run->preconditioner, settings, run->options.is_automatic,
                               column_of(given, given->x, column), &outcome);
    progress_end(&run->steps);
    if (status)
        return succeeds(status);
    const shoal_solve_report *const report = &outcome.report;
    if (given->columns > 1)
        fprintf(run->summary, "column %d: %s, %s, iterations %d, residual %.6e\n", column + 1,
                stop_reason_name(report->reason), method_name(outcome.method), report->iterations,
                report->residual);
    else if (outcome.method != settings->method)
        fprintf(run->summary, "switched to: %s\n", method_name(outcome.method));
    if (report->reason != SHOAL_STOP_CONVERGED && run->report.reason == SHOAL_STOP_CONVERGED)
        run->failed_column = column, run->failure = outcome;
    add_to_report(&run->report, report);
    return true;
}

static bool solve(solve_run *run) {
    solve_settings settings = run->options.settings;
    if (run->options.is_automatic)
        settings.method = suits_cg(&run->given.matrix) ? SHOAL_SOLVER_CG : SHOAL_SOLVER_GMRES;
    fprintf(run->summary, "solver: %s", method_name(settings.method));
    if (is_gmres(settings.method))
        fprintf(run->summary, ", restart %d", settings.restart);
    if (settings.method == SHOAL_SOLVER_IDR)
        fprintf(run->summary, ", shadows %d", settings.shadows);
    fputc('\n', run->summary);
    fflush(run->summary);

    run->steps = progress_start(settings.max_iterations, run->history.path != NULL);
    settings.monitor = progress_monitor;
    settings.monitor_context = &run->steps;
    for (int column = 0; column < run->given.columns; column++)
        if (!solve_column(run, &settings, column))
            return false;
    fprintf(run->summary, "status: %s\niterations: %d\nresidual: %.6e\n",
            stop_reason_name(run->report.reason), run->report.iterations, run->report.residual);
    if (settings.stopping == SHOAL_STOPPING_EQUILIBRATED)
        fprintf(run->summary, "equilibrated: %.6e\n", run->report.equilibrated_residual);
    fprintf(run->summary, "time: %.3f s\n", now_in_seconds() - run->steps.started);
    if (run->report.reason != SHOAL_STOP_CONVERGED)
        explain_failed_solve(&run->options, &run->given, run->failed_column, run->largest_block,
                             &run->failure);
    return true;
}

static void write_solution(FILE *stream, const void *content) {
    const solve_run *const run = content;
    const problem *const given = &run->given;
    char comment[96];
    snprintf(comment, sizeof comment, "shoal-solve: %s at iteration %d, residual %.6e",
             run->report.reason == SHOAL_STOP_CONVERGED ? "converged" : "NOT converged",
             run->report.iterations, run->report.residual);
    matrix_market_write_array(stream, comment, given->matrix.rows, given->columns, given->is_complex,
                              given->x);
}

static bool save_solution(const solve_run *run) {
    if (!run->output.path)
        return true;
    const bool has_failed = run->report.reason != SHOAL_STOP_CONVERGED;
    if (has_failed && output_file_exists(&run->output))
        return FAIL("%s is kept as it was, because the solve failed", run->output.path);
    if (run->report.reason == SHOAL_STOP_NOT_FINITE)
        return FAIL("%s was not written, because the solve did not stay finite", run->output.path);
    if (!output_file_write(&run->output, write_solution, run))
        return false;
    if (has_failed)
        say("%s holds the best x that was found, which is not a solution", run->output.path);
    return true;
}

static bool save_history(const solve_run *run) {
    if (run->steps.is_out_of_memory)
        return FAIL("%s was not written: out of memory", run->history.path);
    return output_file_write(&run->history, progress_write_history, &run->steps);
}

/* One failure does not cost the user the other results. */
static bool save_results(const solve_run *run) {
    const bool has_summary =
        (fflush(run->summary) == 0 && !ferror(run->summary)) || FAIL("cannot print the summary");
    const bool has_solution = save_solution(run);
    return save_history(run) && has_solution && has_summary;
}

static void clean_up(solve_run *run) {
    progress_free(&run->steps);
    if (run->system.queue) {
        shoal_operator_destroy(run->queue, run->preconditioner);
        linear_system_free(&run->system);
    }
    shoal_queue_destroy(run->queue);
    problem_free(&run->given);
}

int main(int argc, char **argv) {
    solve_run run = {.options = parse_options(argc, argv)};
    const bool is_done = check_outputs(&run) && load_system(&run) && precondition(&run) && convert(&run) &&
                         solve(&run) && save_results(&run);
    clean_up(&run);
    return is_done && run.report.reason == SHOAL_STOP_CONVERGED ? EXIT_SUCCESS : EXIT_FAILURE;
}
