/* shoal-bench: times the public calls beside the vendor's, and verifies what it timed. docs/performance.md
 * has the method. */
#include "common/messages.h"
#include "options.h"
#include "report.h"
#include "sweep.h"

#include <math.h>
#include <stdlib.h>

const char program_name[] = "shoal-bench";

static const bench_precision *const precisions[] = {&s_precision, &d_precision, &c_precision, &z_precision};
enum { PRECISION_COUNT = sizeof precisions / sizeof precisions[0] };

typedef struct {
    const bench_options *options;
    const machine *bench;
    const bench_precision *precision;
    double flops_per_us;
    sparse_problem problem;
    batch_sweep sweep;
    report out;
    int64_t cases, failures;
} bench_run;

typedef void (*case_visitor)(bench_run *run, const bench_case *which);

/* Calls visit with the batches that were asked for, or else with the case's own. */
static void visit_batches(bench_run *run, bench_case which, case_visitor visit) {
    const number_list *batches = &run->options->batches;
    if (batches->count == 0)
        visit(run, &which);
    for (int i = 0; i < batches->count; i++)
        visit(run, &(const bench_case){which.variant, which.n, batches->values[i]});
}

/* A routine's random shapes do not depend on which other routines run. */
static void visit_shapes(bench_run *run, const bench_variant *variant, case_visitor visit) {
    const bench_options *options = run->options;
    random_source random = {options->seed << 32 | (uint64_t)(variant - bench_variants)};
    for (int i = 0; i < options->shape_count + options->random_shapes; i++) {
        shaped_case shaped;
        if (options->random_shapes)
            draw_shape(variant, &random, &shaped);
        else
            give_shape(variant, options->shapes[i], &shaped);
        visit_batches(run, (bench_case){&shaped.variant, shaped.variant.n, shaped.batch}, visit);
    }
}

static void visit_cases(bench_run *run, case_visitor visit) {
    const bench_options *options = run->options;
    for (int r = 0; r < variant_count; r++) {
        const bench_variant *variant = &bench_variants[r];
        if (!options->routines[r])
            continue;
        if (options->shape_count || options->random_shapes) {
            visit_shapes(run, variant, visit);
            continue;
        }
        const int sizes = own_size(variant) ? 0 : options->sizes.count;
        for (int i = 0; i < sizes; i++) {
            const int n = (int)options->sizes.values[i];
            visit_batches(run, (bench_case){variant, n, standard_batch(variant, n)}, visit);
        }
        bench_case standard[MAX_STANDARD_CASES];
        const int count = sizes ? 0 : standard_cases(variant, standard);
        for (int i = 0; i < count; i++) {
            if (options->batches.count == 0)
                visit(run, &standard[i]);
            else if (standard[i].batch == standard_batch(variant, standard[i].n))
                visit_batches(run, standard[i], visit);
        }
    }
}

static void count_case(bench_run *run, const bench_case *which) {
    (void)which;
    run->cases++;
}

static void record(bench_run *run, const row_label *label, const measurement *result) {
    run->failures += !result->is_right;
    report_row(&run->out, run->bench, run->precision, run->flops_per_us, label, result);
}

static void run_case(bench_run *run, const bench_case *which) {
    const measurement result = run->precision->measure(run->bench, which, TIME_ALONE);
    record(run, &(const row_label){which->variant->name, which->n, which->batch}, &result);
}

/* For --fit and --call-cost, which choose their own batches. */
static void visit_sizes(bench_run *run, void (*visit)(bench_run *run, const bench_variant *variant, int n)) {
    static const int64_t dense_sizes[] = {8, 32}, line_sizes[] = {64, 512};
    const number_list *chosen = &run->options->sizes;
    for (int r = 0; r < variant_count; r++) {
        const bench_variant *variant = &bench_variants[r];
        if (!run->options->routines[r])
            continue;
        const int64_t *sizes = chosen->count                              ? chosen->values
                               : has_trait(variant->routine, TAKES_LINES) ? line_sizes
                                                                          : dense_sizes;
        const int count = own_size(variant) ? 1 : chosen->count ? chosen->count : 2;
        for (int i = 0; i < count; i++)
            visit(run, variant, own_size(variant) ? own_size(variant) : (int)sizes[i]);
    }
}

static void count_sweep(bench_run *run, const bench_variant *variant, int n) {
    run->cases += sweep_rows(&run->sweep, variant, n);
}

static void run_sweep(bench_run *run, const bench_variant *variant, int n) {
    run->failures += sweep_run(&run->sweep, variant, n);
}

static void time_call(bench_run *run, const bench_variant *variant, int n) {
    const bench_case which = {variant, n, SINGLE_CALLS};
    const measurement result = run->precision->measure(run->bench, &which, TIME_EACH_BLOCK);
    run->cases++;
    run->failures += !result.is_right;
    report_call(run->bench, run->precision, &which, &result);
}

typedef void (*sparse_visitor)(bench_run *run, const sparse_case *which);

static void visit_formats(bench_run *run, const named_pattern *pattern, sparse_visitor visit) {
    static const int one[] = {1, 0};
    const bench_options *options = run->options;
    for (int r = 0; r < sparse_routine_count; r++) {
        const sparse_routine *routine = &sparse_routines[r];
        const int *standard = routine->vectors[pattern->kind];
        if (!options->routines[r] || routine->family != FORMAT_PRODUCT || !(standard || options->names_cases))
            continue;
        for (int i = 0; i < options->vectors.count; i++)
            visit(run, &(const sparse_case){routine, (int)options->vectors.values[i], pattern});
        for (const int *count = standard ? standard : one; !options->vectors.count && *count; count++)
            visit(run, &(const sparse_case){routine, *count, pattern});
    }
}

static void visit_sparse_cases(bench_run *run, sparse_visitor visit) {
    const number_list *sizes = &run->options->sizes;
    for (int r = 0; r < sparse_routine_count; r++) {
        const sparse_routine *routine = &sparse_routines[r];
        if (!run->options->routines[r] || routine->family == FORMAT_PRODUCT)
            continue;
        const int chosen = routine->sizes ? sizes->count : 0;
        for (int i = 0; i < chosen; i++)
            visit(run, &(const sparse_case){routine, (int)sizes->values[i], NULL});
        for (const int *size = standard_sizes(routine); !chosen && *size; size++)
            visit(run, &(const sparse_case){routine, *size, NULL});
    }
    for (int i = 0; i < run->options->pattern_count; i++)
        visit_formats(run, &run->options->patterns[i], visit);
}

static void count_sparse_case(bench_run *run, const sparse_case *which) {
    (void)which;
    run->cases++;
}

static void run_sparse_case(bench_run *run, const sparse_case *which) {
    const measurement result = run->precision->measure_sparse(&run->problem, which);
    const char *pattern = "";
    const int length = which->pattern ? short_name_of(which->pattern, &pattern) : 0;
    char name[128];
    snprintf(name, sizeof name, "%s%s%.*s", which->routine->name, which->pattern ? ":" : "", length, pattern);
    record(run, &(const row_label){name, which->size, result.blocks}, &result);
}

static void run_cases(bench_run *run) {
    if (run->options->is_sparse) {
        visit_sparse_cases(run, run_sparse_case);
        problem_end_precision(&run->problem);
    } else if (run->options->fits) {
        visit_sizes(run, run_sweep);
    } else {
        visit_cases(run, run_case);
    }
}

static void count_cases(bench_run *run) {
    if (run->options->is_sparse)
        visit_sparse_cases(run, count_sparse_case);
    else if (run->options->fits)
        visit_sizes(run, count_sweep);
    else if (!run->options->times_calls)
        visit_cases(run, count_case);
}

static const bench_precision *precision_of(char letter) {
    int p = 0;
    while (p + 1 < PRECISION_COUNT && precisions[p]->letter[0] != letter)
        p++;
    return precisions[p];
}

static void run_precision(bench_run *run, const bench_precision *precision) {
    run->precision = run->sweep.precision = precision;
    if (run->options->times_calls) {
        report_call_heading(run->bench);
        visit_sizes(run, time_call);
        return;
    }
    if (run->bench->only_checks) {
        run_cases(run);
        return;
    }
    run->flops_per_us = run->sweep.flops_per_us = precision->gemm_rate(run->bench);
    run->sweep.host_flops_per_us = run->sweep.host ? precision->gemm_rate(run->sweep.host) : 0;
    if (isnan(run->flops_per_us) || isnan(run->sweep.host_flops_per_us)) {
        fprintf(stderr, "shoal-bench: the large %sgemm that sets the floor did not run\n", precision->letter);
        run->failures++;
        return;
    }
    if (run->sweep.host)
        report_ceilings(run->sweep.host, precision, run->sweep.host_flops_per_us);
    report_heading(run->bench, precision, run->flops_per_us);
    run_cases(run);
}

static int print_accuracy_tables(const bench_options *options) {
    machine bench;
    if (!machine_open(&bench, options->backend, true))
        return EXIT_FAILURE;
    bool all_pass = true;
    for (const char *letter = options->precisions; *letter; letter++)
        for (int i = 0; i < options->sizes.count; i++)
            all_pass &= precision_of(*letter)->print_accuracy_table(&bench, (int)options->sizes.values[i]);
    machine_close(&bench);
    return all_pass ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv) {
    char letters[PRECISION_COUNT + 1] = "";
    for (int p = 0; p < PRECISION_COUNT; p++)
        letters[p] = precisions[p]->letter[0];
    static bench_options options;
    list_variants();
    parse_options(argc, argv, letters, &options);
    if (options.prints_accuracy)
        return print_accuracy_tables(&options);

    machine bench, host;
    if (!machine_open(&bench, options.backend, options.only_checks))
        return EXIT_FAILURE;
    const bool compares = options.fits && bench.is_gpu;
    if (compares && !machine_open(&host, "host", false)) {
        machine_close(&bench);
        return EXIT_FAILURE;
    }
    bench_run run = {.options = &options, .bench = &bench};
    run.sweep = (batch_sweep){&bench, compares ? &host : NULL, &options.batches, .out = &run.out};
    for (const char *letter = options.precisions; *letter; letter++) {
        run.precision = precision_of(*letter);
        count_cases(&run);
    }
    run.problem = problem_of(&bench, options.unknowns);
    bool is_reported = report_open(&run.out, options.csv_path, run.cases);
    for (const char *letter = options.precisions; is_reported && *letter; letter++)
        run_precision(&run, precision_of(*letter));
    is_reported = is_reported && report_close(&run.out);
    sweep_finish(&run.sweep);
    problem_free(&run.problem);
    if (compares)
        machine_close(&host);
    machine_close(&bench);
    if (run.failures)
        fprintf(stderr, "shoal-bench: %lld of %lld cases were wrong or could not run\n",
                (long long)run.failures, (long long)run.cases);
    return is_reported && run.failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
