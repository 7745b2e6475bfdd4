/* The inside of the block-diagonal SUNMatrix. */
#ifndef SHOAL_SUNDIALS_MATRIX_H
#define SHOAL_SUNDIALS_MATRIX_H

#include "back_end.h"

typedef struct {
    placed_blocks blocks;
    shoal_queue queue;
    shoal_sundials_quotients quotients;
    /* Which factorisation the blocks hold, or 0. A solver's pivots go with that one alone. */
    uint64_t factorisation;
} block_matrix;

/* The matrix's content, or NULL and a message if it is not one of Shoal's. */
block_matrix *shoal_sundials_open_matrix(SUNMatrix matrix);

/* The blocks have one shape, and their operations follow one another. Otherwise it leaves a message. */
bool shoal_sundials_check_alike(const placed_blocks *a, const placed_blocks *b);

/* Finds the entries of a vector that suits the blocks. Otherwise it leaves a message with the name. */
bool shoal_sundials_open_vector(const placed_blocks *blocks, const char *name, N_Vector vector,
                                sunrealtype **entries);

#endif
