/* The largest n of a _vbatched call that on a GPU takes scratch for a block at the
 * bounds, however loose they are. */
#ifndef SHOAL_COMMON_SCRATCH_LIMIT_H
#define SHOAL_COMMON_SCRATCH_LIMIT_H

enum { LARGEST_IN_SCRATCH = 4096 };

#endif
