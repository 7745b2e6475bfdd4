/* shoal-solve: a Matrix Market file, block-Jacobi and an iterative solver. */
#include "advice.h"
#include "matrix/matrix_market.h"
#include "messages.h"
#include "options.h"
#include "output_file.h"
#include "problem.h"
#include "progress.h"
#include "solve/clock.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    solve_options options;
    output_file output, history;
    FILE *summary; /* standard output, unless a file goes there */
    problem given;
    shoal_queue queue;
    linear_system system;
    shoal_operator preconditioner;
    progress steps;
    shoal_solve_report report;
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

static bool solve(solve_run *run) {
    solve_settings settings = run->options.settings;
    fprintf(run->summary, "solver: %s", method_name(settings.method));
    if (settings.method == SHOAL_SOLVER_GMRES)
        fprintf(run->summary, ", restart %d", settings.restart);
    fputc('\n', run->summary);
    fflush(run->summary);

    run->steps = progress_start(settings.max_iterations, run->history.path != NULL);
    settings.monitor = progress_monitor;
    settings.monitor_context = &run->steps;
    const shoal_status status =
        linear_system_solve(&run->system, run->preconditioner, &settings, run->given.x, &run->report);
    progress_end(&run->steps);
    if (!succeeds(status))
        return false;
    fprintf(run->summary, "status: %s\niterations: %d\nresidual: %.6e\ntime: %.3f s\n",
            stop_reason_name(run->report.reason), run->report.iterations, fabs(run->report.residual),
            now_in_seconds() - run->steps.started);
    if (run->report.reason != SHOAL_STOP_CONVERGED)
        explain_failed_solve(&run->options, &run->given.matrix, &run->report);
    return true;
}

static void write_solution(FILE *stream, const void *content) {
    const solve_run *const run = content;
    char comment[128];
    snprintf(comment, sizeof comment, "shoal-solve: %s at iteration %d, residual %.6e",
             run->report.reason == SHOAL_STOP_CONVERGED ? "converged" : "NOT converged",
             run->report.iterations, run->report.residual);
    matrix_market_write_column(stream, comment, run->given.matrix.rows, run->given.is_complex, run->given.x);
}

static bool save_solution(const solve_run *run) {
    if (!run->output.path)
        return true;
    bool is_finite = run->report.reason != SHOAL_STOP_NOT_FINITE;
    for (size_t i = 0; i < run->system.vector_bytes / sizeof(double); i++)
        is_finite &= isfinite(run->given.x[i]) != 0;
    if (!is_finite)
        return FAIL("%s was not written, because the solve did not stay finite", run->output.path);
    if (!output_file_write(&run->output, write_solution, run))
        return false;
    if (run->report.reason != SHOAL_STOP_CONVERGED)
        say("%s holds the last iterate, which is not a solution", run->output.path);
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
    const bool is_done =
        check_outputs(&run) && load_system(&run) && precondition(&run) && solve(&run) && save_results(&run);
    clean_up(&run);
    return is_done && run.report.reason == SHOAL_STOP_CONVERGED ? EXIT_SUCCESS : EXIT_FAILURE;
}
