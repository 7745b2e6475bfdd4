/* The host's vector kernels for lines, with a line in each lane. */
#ifndef SHOAL_LINES_LINE_LANES_H
#define SHOAL_LINES_LINE_LANES_H

#include "host/groups.h"
#include "lines/lines.h"

/* Lines of one length with the same factors, whose label has been read. */
typedef struct {
    const line_problem *problem;
    scalar *factors;
    int form;
    int64_t first, count;
} shared_lines;

/* A row counts as dominant if its diagonal is this many times the others. A complex magnitude is up to
 * sqrt(2) times the modulus. */
#define DOMINANCE_MARGIN (sizeof(scalar) == sizeof(real) ? (real)1 : (real)1.42)

typedef struct {
    /* Solves them, and writes their info. */
    void (*substitute)(const shared_lines *lines, void *scratch);
    /* For any count of lines of this length. */
    size_t (*scratch_bytes)(int n);
} line_kernels;

extern const line_kernels EACH_LEVEL_OF(line_kernels);

/* For lines that need no interchanges: gttrs and its relatives with factors for each line, and gpsv. The
 * second also takes tridiagonal lines, if they are dominant by rows. */
extern const lane_kernel EACH_LEVEL_OF(gttrs_lanes), EACH_LEVEL_OF(gpsv_lanes);

/* Solves the lines if they all have one matrix, which is pentadiagonal or tridiagonal and dominant
 * by rows. Otherwise it writes nothing, and sets *is_done to false. */
shoal_status TYPED(try_with_one_matrix)(const routine_call *call, const line_problem *problem, bool *is_done);

#endif
