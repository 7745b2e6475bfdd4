/* The loops over entries that Shoal has no routine for, on the host and on a GPU. */
#ifndef SHOAL_SUNDIALS_BACK_END_H
#define SHOAL_SUNDIALS_BACK_END_H

#include "calls.h"

#include <stdbool.h>

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

typedef struct back_end back_end;

/* Where a vector's operations run. */
typedef struct {
    const back_end *runs;
    int threads; /* on the host */
    int device;  /* on a GPU, with the stream */
    void *stream;
} work_place;

/* Blocks in a place's memory. */
typedef struct {
    work_place place;
    sunrealtype *entries;
    int size;
    int64_t count;
} placed_blocks;

/* The making of one column of every block from difference quotients. */
typedef struct {
    int column;
    const sunrealtype *y, *fy, *weights, *constraints; /* the last may be NULL */
    sunrealtype relative_increment, weighted_increment;
    sunrealtype *moved_y, *moved_fy;
} quotient_column;

/* Those that return an int return 0 or a failure's code. */
struct back_end {
    shoal_status (*create_queue)(const work_place *place, shoal_queue *queue);
    sunrealtype *(*entries_of)(N_Vector vector);
    int (*zero)(const placed_blocks *a);
    int (*copy)(const placed_blocks *to, const sunrealtype *from);
    int (*scale_add)(const placed_blocks *a, sunrealtype c, const sunrealtype *b);
    int (*scale_add_identity)(const placed_blocks *a, sunrealtype c);
    int (*move_unknowns)(const placed_blocks *jacobian, const quotient_column *work);
    int (*store_quotients)(const placed_blocks *jacobian, const quotient_column *work);
};

/* Each returns 0, or refuses the vector. */
INTERNAL int shoal_sundials_place_on_host(N_Vector vector, work_place *place);
INTERNAL int shoal_sundials_place_on_gpu(N_Vector vector, work_place *place);

static inline int64_t entry_count(const placed_blocks *blocks) {
    return blocks->count * blocks->size * blocks->size;
}

/* The increment that CVODE's guide gives for its own dense and band quotients. A constraint of -1 asks for
 * y <= 0, and -2 for y < 0. No positive increment breaks the other two. */
ANYWHERE static inline sunrealtype increment_of(const quotient_column *work, int64_t unknown) {
    const sunrealtype y = work->y[unknown], relative = work->relative_increment * (y < 0 ? -y : y);
    const sunrealtype least = work->weighted_increment / work->weights[unknown];
    const sunrealtype increment = relative > least ? relative : least;
    const sunrealtype constraint = work->constraints ? work->constraints[unknown] : 0;
    const bool overshoots = constraint == -1 ? y + increment > 0 : constraint == -2 && y + increment >= 0;
    return overshoots ? -increment : increment;
}

/* Moves the column's unknown in the cell that starts at `first`, and puts the last column's back. */
ANYWHERE static inline void move_unknown(const quotient_column *work, int64_t first) {
    const int64_t unknown = first + work->column;
    if (work->column > 0)
        work->moved_y[unknown - 1] = work->y[unknown - 1];
    work->moved_y[unknown] = work->y[unknown] + increment_of(work, unknown);
}

#endif
