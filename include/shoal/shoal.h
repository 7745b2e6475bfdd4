/* Shoal: batched dense linear algebra for small blocks. This is the header to include.
 *
 * Routines are named shoal_<precision><routine>_<form>. They take a queue, then LAPACK's arguments, then the
 * batch count. Blocks are column-major except in _stepped, and every distance counts elements.
 *
 *   _batched   each matrix or vector operand is an array of `batch` pointers
 *   _strided   block i of an operand starts at base + i * stride; stride 0 shares one input
 *   _vbatched  pointer arrays, with an int array for each size and leading dimension, and a bound on each
 *              size. A block with a bad size is left untouched, and its info is minus that argument's
 *              position, counting the queue as 1. Without an info, the next shoal_queue_sync reports it.
 *              A NULL size array means its bound for every block, and a NULL leading-dimension array each
 *              block's own number of rows. pointers.h fills the pointer arrays of packed blocks.
 *   _stepped   as _strided, but a matrix's entry (r, c) is r * rowstep + c * colstep from its block's start.
 *              That serves row-major blocks, and those whose batch index runs fastest.
 *   _grid      for line solvers: every line along `axis`, from 0, of a grid with `rank` axes, at most 4.
 *              Each operand points to the first point, and its steps give the distance between neighbours
 *              along each axis, so ghost cells are stepped over. An input's step of 0 across the lines shares
 *              it. `sizes` and the steps are in host memory. Lines are numbered, for info and for factors,
 *              with the lowest other axis running fastest. List the axis with the shortest step first.
 *
 * Operands, pointer and size arrays, pivots, tau and info live in the queue's memory. Outputs may interleave,
 * but must share no element with another operand, except that geinv works in place. A call is refused if its
 * arguments show such an overlap. An operand that a call does not read or write may be NULL.
 */
#ifndef SHOAL_SHOAL_H
#define SHOAL_SHOAL_H

#include <shoal/arrays.h>
#include <shoal/block_jacobi.h>
#include <shoal/dense.h>
#include <shoal/matrix.h>
#include <shoal/operator.h>
#include <shoal/pointers.h>
#include <shoal/queue.h>
#include <shoal/smoother.h>
#include <shoal/solver.h>
#include <shoal/status.h>
#include <shoal/types.h>

#endif
