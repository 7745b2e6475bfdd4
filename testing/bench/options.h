/* The benchmark's command line. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include "shapes.h"
#include "sparse/patterns.h"

enum { MAX_LIST_LENGTH = 4096, EXIT_USAGE = 2 };

/* Without repeats. Empty stands for the standard values. */
typedef struct {
    int count;
    int64_t values[MAX_LIST_LENGTH];
} number_list;

typedef struct {
    bool routines[MAX_VARIANTS]; /* by position in bench_variants, or in sparse_routines */
    char precisions[8];          /* letters, in the order asked for */
    number_list sizes, batches, vectors;
    named_pattern patterns[MAX_LIST_LENGTH]; /* for the formats */
    int pattern_count;
    bool names_cases; /* both formats and patterns, so that every pair of them is timed */
    block_shape shapes[MAX_LIST_LENGTH];
    int shape_count, random_shapes; /* the latter for each routine */
    uint64_t seed;
    const char *backend; /* NULL leaves the choice to the library */
    const char *csv_path;
    int unknowns; /* 0 for the standard number */
    bool only_checks, prints_accuracy, is_sparse, fits, times_calls;
} bench_options;

/* Exits after --help, and with EXIT_USAGE and a message after a mistake. `known_precisions` are letters. */
void parse_options(int argc, char **argv, const char *known_precisions, bench_options *options);

#endif
