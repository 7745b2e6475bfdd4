/* A finite-element test matrix with natural 3 x 3 diagonal blocks: linear elasticity on the unit cube. */
#ifndef SHOAL_TOOLS_ELASTICITY_H
#define SHOAL_TOOLS_ELASTICITY_H

#include "matrix/sparse_matrix.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ELASTICITY_POISSON_RATIO 0.3

/* The largest matrix has 3.06 million rows and takes 2.9 GB. */
enum { ELASTICITY_MAX_ELEMENTS_PER_SIDE = 100 };

/* Returns Young's modulus of the element whose lowest corner is node (x, y, z): a fixed pseudo-random value
 * in [1, 10), the same on every machine. */
double elasticity_youngs_modulus(int x, int y, int z);

/* Overwrites *matrix with the symmetric positive definite stiffness matrix of an isotropic unit cube made of
 * n^3 trilinear hexahedra, n = elements_per_side. Both triangles are stored and are equal bit for bit.
 *
 * Node (x, y, z) lies at (x, y, z) / n. The face z = 0 is clamped and its nodes are left out, which leaves
 * 3 n (n + 1)^2 rows: a node's x, y and z displacements start at row 3 (x + (n + 1) (y + (n + 1) (z - 1))).
 *
 * Returns false, with the matrix empty, if n is outside 1 to ELASTICITY_MAX_ELEMENTS_PER_SIDE or memory runs
 * out. Release the matrix with sparse_matrix_free. */
bool elasticity_assemble(int elements_per_side, sparse_matrix *matrix);

#ifdef __cplusplus
}
#endif

#endif
