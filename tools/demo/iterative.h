/* The demo's sparse part. */
#ifndef DEMO_ITERATIVE_H
#define DEMO_ITERATIVE_H

#include "matrix/sparse_matrix.h"

#include <shoal/shoal.h>

#include <stdbool.h>

/* Solves the elasticity problem under a sideways load by CG, with no, point and block preconditioning, and
 * prints a row for each. Returns whether all meet the tolerance. */
bool demonstrate_solves(shoal_queue queue, const sparse_matrix *stiffness);

#endif
