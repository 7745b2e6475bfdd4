#include "options.h"

#include "sparse/problem.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int count_of_routines(bool is_sparse) {
    return is_sparse ? sparse_routine_count : variant_count;
}

static const char *name_of_routine(bool is_sparse, int index) {
    return is_sparse ? sparse_routines[index].name : bench_variants[index].name;
}

static bool is_default_routine(bool is_sparse, int index) {
    return is_sparse || bench_variants[index].is_default;
}

static void print_routines(const char *heading, bool is_sparse, bool is_default) {
    enum { WIDTH = 80 };
    printf("\n%s\n ", heading);
    for (int i = 0, column = 0; i < count_of_routines(is_sparse); i++) {
        const char *name = name_of_routine(is_sparse, i);
        if (is_default_routine(is_sparse, i) != is_default)
            continue;
        if (column + (int)strlen(name) > WIDTH)
            column = printf("\n ");
        column += printf(" %s", name);
    }
    putchar('\n');
}

static _Noreturn void print_help(void) {
    puts(
        "usage: shoal-bench [OPTION]...\n"
        "       shoal-bench --sparse [OPTION]... [MATRIX]...\n"
        "Times Shoal and the vendor's library, and checks Shoal's results against LAPACK.\n"
        "With no option it runs the standard cases in double precision.\n\n"
        "  --routine LIST    routines by name or by pattern, such as 'gemm*', or all\n"
        "  --precision LIST  of s, d, c and z (default: d)\n"
        "  --sizes LIST      block sizes (default: the standard ones)\n"
        "  --shapes LIST     instead, a routine's sizes in the order of its arguments: 16x16x4096 is gemm's\n"
        "                    m, n and k, and 27x98 is gesv's n and nrhs\n"
        "  --random-shapes N instead, N random shapes for each dense routine, a quarter in short batches\n"
        "  --seed N          of those shapes (default: 1)\n"
        "  --batches LIST    batch counts (default: the standard one for each size)\n"
        "  --layout NAME     time _stepped beside _strided: rows, or batch for the batch index fastest\n"
        "  --backend NAME    cuda or host (default: cuda where there is a GPU)\n"
        "  --csv FILE        also write the rows to FILE, once the run has ended\n"
        "  --check           run each case once and check it, without timing it\n"
        "  --accuracy        instead, print each gtsv method's worst residual ratio on four kinds of "
        "system;\n"
        "                    only AUTO and PIVOT must pass (default sizes: 64, 512 and 4096)\n"
        "  --fit             sweep the batch, fit time = latency + batch / rate, and find where the GPU\n"
        "                    overtakes the host, with and without copies from and to pinned memory\n"
        "                    (default: gemm, getrf and geqrf at 8 and 32, and gtsv at 64 and 512)\n"
        "  --call-cost       instead, time a call on one block beside an empty kernel (default size: 4)\n"
        "  --sparse          instead, time sparse products, block-Jacobi and the solvers' iterations\n"
        "  --unknowns N      with --sparse, the least size of the matrices, from 100 to 3060300\n"
        "                    (default: 3000000 on a GPU, and 30000 on the host)\n"
        "  --vectors LIST    with --sparse, how many vectors the formats multiply, at most 256\n"
        "  MATRIX            time only the formats, on the pattern of this Matrix Market file or on one\n"
        "                    of these: stencil-7 stencil-27 elasticity mesh scattered graph circuit hubs\n"
        "                    hidden blocks-3 blocks-5 blocks-11 blocks-15 blocks-31\n"
        "  --help            show this\n\n"
        "A list has commas between its items. A number may be a range:\n"
        "  2-32 is every value, 8-64:8 every eighth, and 1000-1000000:x10 multiplies by 10.\n\n"
        "The exit status is 0, 1 if a result was wrong or a case could not run, or 2 for a bad option.");
    print_routines("Default routines:", false, true);
    print_routines("Others (those with a shape or a mix of sizes ignore --sizes):", false, false);
    print_routines("With --sparse (csr*, cg-plain and format-* ignore --sizes):", true, true);
    exit(EXIT_SUCCESS);
}

__attribute__((format(printf, 1, 2))) static _Noreturn void refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("shoal-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputs("\nSee shoal-bench --help.\n", stderr);
    exit(EXIT_USAGE);
}

/* Moves past a number from 1 to `largest` and returns it, or returns 0. */
static int64_t take_number(const char **text, int64_t largest) {
    if (!isdigit((unsigned char)**text))
        return 0;
    char *end = NULL;
    errno = 0;
    const int64_t value = strtoll(*text, &end, 10);
    *text = end;
    return errno || value > largest ? 0 : value;
}

static bool take_mark(const char **text, const char *marks) {
    const bool is_there = **text && strchr(marks, **text);
    *text += is_there;
    return is_there;
}

static void add_number(number_list *list, int64_t value, const char *option) {
    for (int i = 0; i < list->count; i++)
        if (list->values[i] == value)
            return;
    if (list->count == MAX_LIST_LENGTH)
        refuse("%s has more than %d values", option, MAX_LIST_LENGTH);
    list->values[list->count++] = value;
}

static void parse_numbers(const char *option, const char *whole, int64_t largest, number_list *list) {
    const char *text = whole;
    do {
        const int64_t first = take_number(&text, largest);
        const bool is_range = take_mark(&text, "-:");
        const int64_t last = is_range ? take_number(&text, largest) : first;
        const bool has_step = is_range && take_mark(&text, ":");
        const bool multiplies = has_step && take_mark(&text, "x");
        const int64_t step = has_step ? take_number(&text, largest) : 1;
        if (first == 0 || last < first || step <= multiplies || (*text && *text != ','))
            refuse("%s %s: expected whole numbers from 1 to %" PRId64
                   ", or rising ranges such as 2-32, 8-64:8 or 1-1000:x10",
                   option, whole, largest);
        for (int64_t value = first;; value = multiplies ? value * step : value + step) {
            add_number(list, value, option);
            if (value > (multiplies ? last / step : last - step))
                break;
        }
    } while (take_mark(&text, ","));
}

static void parse_shapes(const char *whole, bench_options *options) {
    const char *text = whole;
    do {
        if (options->shape_count == MAX_LIST_LENGTH)
            refuse("--shapes has more than %d values", MAX_LIST_LENGTH);
        int *sides = options->shapes[options->shape_count++].sides, count = 0;
        do
            sides[count] = (int)take_number(&text, INT32_MAX);
        while (sides[count++] > 0 && count < MOST_SIDES && take_mark(&text, "x"));
        if (sides[count - 1] == 0 || (*text && *text != ','))
            refuse("--shapes %s: expected up to three sizes from 1 in each, such as 128x4 or 16x16x4096",
                   whole);
    } while (take_mark(&text, ","));
}

static void parse_routines(const char *text, bench_options *options) {
    const bool is_sparse = options->is_sparse, takes_mixes = !options->fits && !options->times_calls;
    do {
        const size_t length = strcspn(text, ",");
        char pattern[64];
        snprintf(pattern, sizeof pattern, "%.*s", (int)length, text);
        bool is_known = false, is_taken = false;
        for (int i = 0; i < count_of_routines(is_sparse); i++) {
            if (fnmatch(pattern, name_of_routine(is_sparse, i), 0) != 0 && strcmp(pattern, "all") != 0)
                continue;
            is_known = true;
            if (takes_mixes || !bench_variants[i].mix)
                is_taken = options->routines[i] = true;
        }
        if (!is_known)
            refuse("--routine: there is no routine \"%.*s\" %s --sparse; names have no precision letter",
                   (int)length, text, is_sparse ? "with" : "without");
        if (!is_taken)
            refuse("--routine: \"%s\" names only mixes of sizes, which --fit and --call-cost do not take",
                   pattern);
        text += length;
    } while (take_mark(&text, ","));
}

static void parse_precisions(const char *text, const char *known, char *chosen) {
    do {
        const size_t length = strcspn(text, ",");
        if (length != 1 || !strchr(known, *text))
            refuse("--precision: \"%.*s\" is not one of the letters \"%s\"", (int)length, text, known);
        if (!strchr(chosen, *text))
            chosen[strlen(chosen)] = *text;
        text++;
    } while (take_mark(&text, ","));
}

static int parse_one_number(const char *option, const char *whole, int least, int most) {
    const char *text = whole;
    const int64_t value = take_number(&text, most);
    if (value < least || *text)
        refuse("%s %s: expected one whole number from %d to %d", option, whole, least, most);
    return (int)value;
}

/* Variants that have a shape of their own are left out. */
static void check_shape_options(bench_options *options) {
    if (options->sizes.count || (options->shape_count && options->random_shapes) || options->is_sparse ||
        options->prints_accuracy || options->fits || options->times_calls)
        refuse("--shapes and --random-shapes go with none of --sizes, --sparse, --accuracy, --fit, "
               "--call-cost and each other");
    bool has_routine = false;
    for (int r = 0; r < variant_count; r++) {
        const bench_variant *variant = &bench_variants[r];
        has_routine |= options->routines[r] &= takes_shapes(variant);
        for (int i = 0; options->routines[r] && i < options->shape_count; i++) {
            shaped_case shaped;
            char sides[32];
            name_sides(variant, sides, sizeof sides);
            if (!give_shape(variant, options->shapes[i], &shaped))
                refuse("--shapes: shape %d does not suit %s, which takes %s within LAPACK's rules; --routine "
                       "picks the routines",
                       i + 1, variant->name, sides);
        }
    }
    if (!has_routine)
        refuse("--routine names no dense routine without a shape of its own");
}

/* With no names, they are all the generated ones. */
static void take_patterns(int count, char **names, bool has_routines, bench_options *options) {
    if (count > MAX_LIST_LENGTH)
        refuse("there are %d matrices, but a run takes at most %d", count, MAX_LIST_LENGTH);
    for (int i = 0; count > 0 && has_routines && i < sparse_routine_count; i++)
        if (options->routines[i] && sparse_routines[i].family != FORMAT_PRODUCT)
            refuse("%s has a matrix of its own; only format-* take those that you name",
                   sparse_routines[i].name);
    options->pattern_count = count ? count : GENERATED_PATTERNS;
    memcpy(options->patterns, generated_patterns, sizeof generated_patterns);
    for (int i = 0; i < count; i++) {
        options->patterns[i] = (named_pattern){names[i], .block_size = 1};
        for (int known = 0; known < GENERATED_PATTERNS; known++)
            if (strcmp(names[i], generated_patterns[known].name) == 0)
                options->patterns[i] = generated_patterns[known];
        if (!options->patterns[i].make && access(names[i], R_OK) != 0)
            refuse("%s: %s", names[i], strerror(errno));
    }
    options->names_cases = has_routines && count > 0;
}

static void check_sparse_options(const bench_options *options) {
    if (options->batches.count || options->prints_accuracy)
        refuse("--sparse takes neither --batches nor --accuracy; --unknowns sets the size of its matrices");
    for (int i = 0; i < options->sizes.count; i++)
        if (options->sizes.values[i] > SHOAL_MAX_JACOBI_BLOCK)
            refuse("--sizes has %" PRId64 ", but --sparse takes blocks of at most %d",
                   options->sizes.values[i], SHOAL_MAX_JACOBI_BLOCK);
}

static void check_sweep_options(const bench_options *options) {
    if ((options->fits && options->times_calls) || options->is_sparse || options->prints_accuracy ||
        options->only_checks)
        refuse("--fit and --call-cost go with none of --sparse, --accuracy, --check and each other");
    if (options->fits && options->batches.count == 1)
        refuse("--fit needs at least two --batches, such as 1-1000000:x4");
    if (options->times_calls && (options->batches.count || options->csv_path))
        refuse("--call-cost takes neither --batches nor --csv");
}

/* Mixes and line solvers, which have no _stepped form, are left out. */
static void give_layout(block_layout layout, bench_options *options) {
    static char names[MAX_VARIANTS][64];
    if (options->is_sparse || options->prints_accuracy || options->fits || options->times_calls)
        refuse("--layout goes with none of --sparse, --accuracy, --fit and --call-cost");
    bool has_routine = false;
    for (int r = 0; r < variant_count; r++) {
        bench_variant *variant = &bench_variants[r];
        has_routine |= options->routines[r] &=
            !variant->mix && !has_trait(variant->routine, TAKES_LINES | TAKES_BLOCK_LINES);
        snprintf(names[r], sizeof names[r], "%s-by-%s", variant->name,
                 layout == ROW_MAJOR ? "rows" : "batch");
        variant->name = names[r], variant->layout = layout;
    }
    if (!has_routine)
        refuse("--routine names no routine with a _stepped form");
}

void parse_options(int argc, char **argv, const char *known_precisions, bench_options *options) {
    static const struct option known[] = {{"routine", required_argument, NULL, 'r'},
                                          {"precision", required_argument, NULL, 'p'},
                                          {"sizes", required_argument, NULL, 's'},
                                          {"batches", required_argument, NULL, 'n'},
                                          {"layout", required_argument, NULL, 'L'},
                                          {"backend", required_argument, NULL, 'b'},
                                          {"csv", required_argument, NULL, 'c'},
                                          {"check", no_argument, NULL, 'k'},
                                          {"accuracy", no_argument, NULL, 'a'},
                                          {"sparse", no_argument, NULL, 'S'},
                                          {"unknowns", required_argument, NULL, 'u'},
                                          {"vectors", required_argument, NULL, 'v'},
                                          {"fit", no_argument, NULL, 'f'},
                                          {"call-cost", no_argument, NULL, 'l'},
                                          {"shapes", required_argument, NULL, 'x'},
                                          {"random-shapes", required_argument, NULL, 'R'},
                                          {"seed", required_argument, NULL, 'e'},
                                          {"help", no_argument, NULL, 'h'},
                                          {NULL, 0, NULL, 0}};
    memset(options, 0, sizeof *options);
    /* What these mean depends on --sparse, which may come later. */
    const char *routine_lists[argc + 1];
    int list_count = 0;
    block_layout layout = COLUMN_MAJOR;
    for (int letter = 0; (letter = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        switch (letter) {
        case 'r':
            routine_lists[list_count++] = optarg;
            break;
        case 'p':
            parse_precisions(optarg, known_precisions, options->precisions);
            break;
        case 's':
            parse_numbers("--sizes", optarg, INT32_MAX, &options->sizes);
            break;
        case 'x':
            parse_shapes(optarg, options);
            break;
        case 'R':
            options->random_shapes = parse_one_number("--random-shapes", optarg, 1, MAX_LIST_LENGTH);
            break;
        case 'e':
            options->seed = (uint64_t)parse_one_number("--seed", optarg, 1, INT32_MAX);
            break;
        case 'n':
            parse_numbers("--batches", optarg, INT32_MAX, &options->batches);
            break;
        case 'L':
            if (strcmp(optarg, "rows") != 0 && strcmp(optarg, "batch") != 0)
                refuse("--layout is \"%s\", but must be rows or batch", optarg);
            layout = strcmp(optarg, "rows") == 0 ? ROW_MAJOR : BATCH_FASTEST;
            break;
        case 'b':
            if (strcmp(optarg, "cuda") != 0 && strcmp(optarg, "host") != 0)
                refuse("--backend is \"%s\", but must be cuda or host", optarg);
            options->backend = optarg;
            break;
        case 'c':
            if (!*optarg)
                refuse("--csv needs a file name");
            options->csv_path = optarg;
            break;
        case 'k':
            options->only_checks = true;
            break;
        case 'a':
            options->prints_accuracy = true;
            break;
        case 'S':
            options->is_sparse = true;
            break;
        case 'f':
            options->fits = true;
            break;
        case 'l':
            options->times_calls = true;
            break;
        case 'u':
            options->unknowns = parse_one_number("--unknowns", optarg, FEWEST_UNKNOWNS, MOST_UNKNOWNS);
            break;
        case 'v':
            parse_numbers("--vectors", optarg, MOST_VECTORS, &options->vectors);
            break;
        case 'h':
            print_help();
        case ':':
            refuse("%s needs a value", argv[optind - 1]);
        default:
            if (optopt && !strchr("hkaSfl", optopt))
                refuse("there is no option -%c", optopt);
            refuse("there is no option %s", argv[optind - 1]);
        }
    }
    if (options->fits || options->times_calls)
        check_sweep_options(options);
    if (options->fits && list_count == 0)
        routine_lists[list_count++] = "gemm,getrf,geqrf,gtsv";
    if (options->times_calls && options->sizes.count == 0)
        parse_numbers("--sizes", "4", INT32_MAX, &options->sizes);
    const bool has_routines = list_count > 0;
    for (int i = 0; i < list_count; i++)
        parse_routines(routine_lists[i], options);
    if (optind < argc && !options->is_sparse)
        refuse("\"%s\" is not an option; lists take commas, not spaces", argv[optind]);
    if (options->is_sparse)
        check_sparse_options(options);
    else if (options->unknowns || options->vectors.count)
        refuse("%s needs --sparse", options->unknowns ? "--unknowns" : "--vectors");
    take_patterns(argc - optind, argv + optind, has_routines, options);
    if (options->only_checks && options->csv_path)
        refuse("--check measures nothing for --csv to write");
    if (options->prints_accuracy &&
        (has_routines || options->batches.count || options->csv_path || options->only_checks))
        refuse("--accuracy takes only --precision, --sizes and --backend");
    if (options->prints_accuracy && options->sizes.count == 0)
        parse_numbers("--sizes", "64,512,4096", INT32_MAX, &options->sizes);
    for (int i = 0; !has_routines && i < count_of_routines(options->is_sparse); i++)
        options->routines[i] = is_default_routine(options->is_sparse, i) &&
                               (optind == argc || sparse_routines[i].family == FORMAT_PRODUCT);
    if (options->shape_count || options->random_shapes)
        check_shape_options(options);
    if (options->seed && !options->random_shapes)
        refuse("--seed needs --random-shapes");
    if (!options->seed)
        options->seed = 1;
    if (!options->precisions[0])
        options->precisions[0] = 'd';
    if (layout)
        give_layout(layout, options);
}
