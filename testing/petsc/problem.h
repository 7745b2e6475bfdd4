/* Seeded test matrices on a grid of nodes, which are the same however the ranks share the nodes. */
#ifndef TESTING_PETSC_PROBLEM_H
#define TESTING_PETSC_PROBLEM_H

#include <petscksp.h>

#include <stdbool.h>

typedef enum { HERMITIAN, REAL_SYMMETRIC, UNSYMMETRIC } symmetry;

/* Start from {0}. Every matrix's Hermitian part is positive definite. */
typedef struct {
    MatType type; /* NULL is AIJ, which the option -gpu_types puts on a GPU */
    symmetry symmetry;
    int side;                 /* of the grid; 0 is 9, which two ranks share unequally */
    int node_size;            /* 0 for nodes of mixed sizes in turn */
    int largest_mixed;        /* they start at 3 rows; 0 is 5 */
    bool hides_blocks;        /* the matrix is not told its block sizes */
    bool first_rank_is_empty; /* if there are several */
} problem;

PetscErrorCode assemble(Mat matrix);
PetscErrorCode create_matrix(problem shape, Mat *matrix);

/* Random entries that depend only on their row and the seed. */
PetscErrorCode create_vector(Mat matrix, int seed, Vec *vector);

#endif
