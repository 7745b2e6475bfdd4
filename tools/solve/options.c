#include "options.h"

#include "common/messages.h"
#include "matrix/number_text.h"

#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { EXIT_USAGE = 2 };

static const double adaptive_storage_tolerance = 0.1;

static const char help[] =
    "usage: shoal-solve FILE.mtx [OPTION]...\n"
    "Solves A x = b for a square Matrix Market matrix, real or complex, in double precision.\n\n"
    "  --solver NAME        auto, jacobi, cg, bicgstab, gmres, cgs, fcg, idr or fgmres; auto takes cg where\n"
    "                       the matrix suits it, and another method where one stalls (default: auto)\n"
    "  --format NAME        how the matrix is stored: csr, coo, ell, sellp, hybrid, dia, bsr, split, dense,\n"
    "                       or auto to choose from the pattern (default: csr)\n"
    "  --block N|auto|none  block-Jacobi with blocks of N rows, from 1 (point Jacobi) to 512; with\n"
    "                       blocks detected from the pattern; or no preconditioner (default: auto)\n"
    "  --rhs FILE           b, as one or more Matrix Market columns (default: A times a vector of ones)\n"
    "  --tol X              stop once |b - A x| <= X |b| (default: 1e-8)\n"
    "  --stop TEST          equilibrated, to require that also with every row divided by its size, or\n"
    "                       plain, to compare with other packages (default: equilibrated)\n"
    "  --max-iterations N   give up after that many (default: 20000)\n"
    "  --restart N          the length of a GMRES cycle, up to 1000 (default: 50)\n"
    "  --shadows N          the s of IDR(s), up to 8 (default: 4)\n"
    "  --on-singular WHAT   fail, or use a singular block's diagonal (default: fail)\n"
    "  --storage KIND       full, or adaptive to keep inverses in 16 or 32 bits where they allow it\n"
    "                       (default: full)\n"
    "  --output FILE        write x as a Matrix Market array; a failed solve replaces no file\n"
    "  --history FILE       write each iteration's residual as CSV\n"
    "  --help               show this\n\n"
    "A FILE of - is standard input or output. SHOAL_BACKEND=cuda or host picks the back end.\n"
    "The exit status is 0 if the solve converged, 2 for a bad option, and otherwise 1.\n";

static const char *const method_names[] = {
    [SHOAL_SOLVER_JACOBI] = "jacobi", [SHOAL_SOLVER_CG] = "cg",         [SHOAL_SOLVER_BICGSTAB] = "bicgstab",
    [SHOAL_SOLVER_GMRES] = "gmres",   [SHOAL_SOLVER_CGS] = "cgs",       [SHOAL_SOLVER_FCG] = "fcg",
    [SHOAL_SOLVER_IDR] = "idr",       [SHOAL_SOLVER_FGMRES] = "fgmres", NULL};
static const char *const format_names[] = {[SHOAL_FORMAT_AUTO] = "auto",
                                           [SHOAL_FORMAT_CSR] = "csr",
                                           [SHOAL_FORMAT_COO] = "coo",
                                           [SHOAL_FORMAT_ELL] = "ell",
                                           [SHOAL_FORMAT_SELLP] = "sellp",
                                           [SHOAL_FORMAT_HYBRID] = "hybrid",
                                           [SHOAL_FORMAT_DIA] = "dia",
                                           [SHOAL_FORMAT_BSR] = "bsr",
                                           [SHOAL_FORMAT_SPLIT] = "split",
                                           [SHOAL_FORMAT_DENSE] = "dense",
                                           NULL};
static const char *const fallback_names[] = {
    [SHOAL_SINGULAR_FAILS] = "fail", [SHOAL_SINGULAR_USES_DIAGONAL] = "diagonal", NULL};
static const char *const stopping_names[] = {
    [SHOAL_STOPPING_EQUILIBRATED] = "equilibrated", [SHOAL_STOPPING_PLAIN] = "plain", NULL};
static const char *const storage_names[] = {[false] = "full", [true] = "adaptive", NULL};

const char *method_name(shoal_solver_method method) {
    return method_names[method];
}

const char *format_name(shoal_format format) {
    return format_names[format];
}

static _Noreturn void exit_with_usage(void) {
    fputs("See shoal-solve --help.\n", stderr);
    exit(EXIT_USAGE);
}

#define REFUSE(...) (say(__VA_ARGS__), exit_with_usage())

/* An option as it was given. */
typedef struct {
    const char *name, *text;
} argument;

static _Noreturn void refuse_value(argument given, const char *expected) {
    REFUSE("--%s is \"%s\", but must be %s", given.name, given.text, expected);
}

static int parse_choice(argument given, const char *const *names, const char *expected) {
    for (int i = 0; names[i]; i++)
        if (strcasecmp(given.text, names[i]) == 0)
            return i;
    refuse_value(given, expected);
}

/* Read as a real number, so that 1e5 is a count too. */
static int parse_count(argument given, int lowest, int highest, const char *alternatives) {
    double value = 0;
    if (!number_text_to_real(given.text, &value) && value >= lowest && value <= highest &&
        value == (int)value)
        return (int)value;
    REFUSE("--%s is \"%s\", but must be %sa whole number from %d to %d", given.name, given.text, alternatives,
           lowest, highest);
}

static double parse_tolerance(argument given) {
    double value = 0;
    const char *const fault = number_text_to_real(given.text, &value);
    if (fault)
        REFUSE("--%s \"%s\" %s", given.name, given.text, fault);
    if (value < 0 || value >= 1)
        refuse_value(given, "at least 0 and below 1, such as 1e-8");
    return value;
}

static void parse_block(argument given, solve_options *options) {
    options->is_preconditioned = strcasecmp(given.text, "none") != 0;
    const bool is_uniform = options->is_preconditioned && strcasecmp(given.text, "auto") != 0;
    options->blocks.blocking = is_uniform ? SHOAL_BLOCKS_UNIFORM : SHOAL_BLOCKS_DETECTED;
    options->blocks.size = is_uniform ? parse_count(given, 1, SHOAL_MAX_JACOBI_BLOCK, "auto, none or ") : 0;
}

/* An option in place of the name means that the name was left out. */
static const char *parse_path(argument given) {
    if (given.text[0] == '\0' || strncmp(given.text, "--", 2) == 0)
        refuse_value(given, "a file name");
    return given.text;
}

/* Above every letter, so that getopt's optopt tells the two apart. */
typedef enum {
    SOLVER = UCHAR_MAX + 1,
    FORMAT,
    SHADOWS,
    BLOCK,
    RHS,
    TOL,
    STOP,
    MAX_ITERATIONS,
    RESTART,
    ON_SINGULAR,
    STORAGE,
    OUTPUT,
    HISTORY,
    HELP
} option_code;

static void take_option(option_code code, argument given, solve_options *options) {
    switch (code) {
    case SOLVER:
        options->is_automatic = strcasecmp(given.text, "auto") == 0;
        if (!options->is_automatic)
            options->settings.method = parse_choice(
                given, method_names, "auto, jacobi, cg, bicgstab, gmres, cgs, fcg, idr or fgmres");
        break;
    case FORMAT:
        options->format =
            parse_choice(given, format_names, "auto, csr, coo, ell, sellp, hybrid, dia, bsr, split or dense");
        break;
    case SHADOWS:
        options->settings.shadows = parse_count(given, 1, MOST_SHADOWS, "");
        break;
    case BLOCK:
        parse_block(given, options);
        break;
    case RHS:
        options->rhs_path = parse_path(given);
        break;
    case TOL:
        options->settings.tolerance = parse_tolerance(given);
        break;
    case STOP:
        options->settings.stopping = parse_choice(given, stopping_names, "equilibrated or plain");
        break;
    case MAX_ITERATIONS:
        options->settings.max_iterations = parse_count(given, 0, INT_MAX, "");
        break;
    case RESTART:
        options->settings.restart = parse_count(given, 1, MAX_RESTART, "");
        break;
    case ON_SINGULAR:
        options->blocks.on_singular = parse_choice(given, fallback_names, "fail or diagonal");
        break;
    case STORAGE:
        options->blocks.storage_tolerance =
            parse_choice(given, storage_names, "full or adaptive") ? adaptive_storage_tolerance : 0;
        break;
    case OUTPUT:
        options->output_path = parse_path(given);
        break;
    case HISTORY:
        options->history_path = parse_path(given);
        break;
    case HELP:
        fputs(help, stdout);
        exit(EXIT_SUCCESS);
    }
}

solve_options parse_options(int argc, char **argv) {
    static const struct option known[] = {{"solver", required_argument, NULL, SOLVER},
                                          {"format", required_argument, NULL, FORMAT},
                                          {"shadows", required_argument, NULL, SHADOWS},
                                          {"block", required_argument, NULL, BLOCK},
                                          {"rhs", required_argument, NULL, RHS},
                                          {"tol", required_argument, NULL, TOL},
                                          {"stop", required_argument, NULL, STOP},
                                          {"max-iterations", required_argument, NULL, MAX_ITERATIONS},
                                          {"restart", required_argument, NULL, RESTART},
                                          {"on-singular", required_argument, NULL, ON_SINGULAR},
                                          {"storage", required_argument, NULL, STORAGE},
                                          {"output", required_argument, NULL, OUTPUT},
                                          {"history", required_argument, NULL, HISTORY},
                                          {"help", no_argument, NULL, HELP},
                                          {NULL, 0, NULL, 0}};
    solve_options options = {
        .settings = {.restart = 50, .shadows = 4, .max_iterations = 20000, .tolerance = 1e-8},
        .format = SHOAL_FORMAT_CSR,
        .is_automatic = true,
        .is_preconditioned = true};
    bool has_shadows = false, has_restart = false;
    for (int code = 0, index = 0; (code = getopt_long(argc, argv, ":h", known, &index)) != -1;) {
        if (code == ':')
            REFUSE("%s needs a value", argv[optind - 1]);
        if (code == '?' && optopt > 0 && optopt < SOLVER)
            REFUSE("there is no option -%c", optopt);
        if (code == '?')
            REFUSE("there is no option %s", argv[optind - 1]);
        take_option(code == 'h' ? HELP : code, (argument){known[index].name, optarg}, &options);
        has_shadows |= code == SHADOWS, has_restart |= code == RESTART;
    }
    const bool is_idr = !options.is_automatic && options.settings.method == SHOAL_SOLVER_IDR;
    if (has_shadows && !is_idr)
        REFUSE("--shadows needs --solver idr");
    if (has_restart && is_idr)
        REFUSE("idr does not restart; its s is --shadows");
    if (optind == argc)
        REFUSE("name a Matrix Market file to solve");
    if (optind + 1 < argc)
        REFUSE("\"%s\" is a second file; a right-hand side goes after --rhs", argv[optind + 1]);
    options.matrix_path = argv[optind];
    if (options.rhs_path && strcmp(options.rhs_path, "-") == 0 && strcmp(options.matrix_path, "-") == 0)
        REFUSE("the matrix and --rhs cannot both be standard input");
    return options;
}
