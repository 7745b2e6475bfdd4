/* The host's shortcut in bttrs. */
#ifndef SHOAL_BLOCKLINES_SHARED_FACTORS_H
#define SHOAL_BLOCKLINES_SHARED_FACTORS_H

#include "blocklines/block_line.h"

/* Solves the lines if they are many, and share trusted factors. Otherwise it writes nothing, and sets
 * *is_done to false. */
shoal_status TYPED(try_with_shared_factors)(const routine_call *call, const block_line_problem *problem,
                                            bool *is_done);

#endif
