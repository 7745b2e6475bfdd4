/* The demo's line solvers. */
#ifndef DEMO_DIFFUSION_H
#define DEMO_DIFFUSION_H

#include <shoal/shoal.h>

#include <stdbool.h>

/* Takes implicit diffusion steps along every line of a side^3 grid, or of a coarser one where a point has
 * several unknowns, and prints a row for each solver. Returns whether all agree with LAPACK. */
bool demonstrate_diffusion(shoal_queue queue, int side);

#endif
