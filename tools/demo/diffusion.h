/* The demo's tridiagonal part. */
#ifndef DEMO_DIFFUSION_H
#define DEMO_DIFFUSION_H

#include <shoal/shoal.h>

#include <stdbool.h>

/* Takes an implicit diffusion step along every line of a side^3 grid, by several methods, and prints a row
 * for each. Returns whether all agree with LAPACK. */
bool demonstrate_diffusion(shoal_queue queue, int side);

#endif
