/* The stress test's mix of routines, sizes and batch counts. */
#ifndef TESTING_STRESS_PLANS_H
#define TESTING_STRESS_PLANS_H

#include "stress/cases.h"

enum { LARGEST_DENSE_SIZE = 400 };

/* Draws from test_random. A dense block has at most `largest` rows and columns, and a tridiagonal system at
 * most the square of that in unknowns. The routines that are IS_SPECTRAL also keep within `largest_spectral`.
 */
case_plan draw_plan(int largest, int largest_spectral);

#endif
