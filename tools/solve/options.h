/* The command line of shoal-solve. */
#ifndef SOLVE_OPTIONS_H
#define SOLVE_OPTIONS_H

#include "solve/linear_system.h"

enum { MAX_RESTART = 1000, MOST_SHADOWS = 8 };

typedef struct {
    const char *matrix_path;
    const char *rhs_path, *output_path, *history_path; /* or NULL */
    solve_settings settings;
    shoal_format format;
    bool is_automatic; /* then the matrix decides the settings' method */
    bool is_preconditioned;
    shoal_block_jacobi_options blocks;
} solve_options;

/* Exits after --help, or with status 2 after a message about a mistake. */
solve_options parse_options(int argc, char **argv);

/* As the options spell them. */
const char *method_name(shoal_solver_method method);
const char *format_name(shoal_format format);

static inline bool is_gmres(shoal_solver_method method) {
    return method == SHOAL_SOLVER_GMRES || method == SHOAL_SOLVER_FGMRES;
}

static inline bool is_cg(shoal_solver_method method) {
    return method == SHOAL_SOLVER_CG || method == SHOAL_SOLVER_FCG;
}

#endif
