/* The sparse back ends of a typed source file's precision. */
#ifndef SHOAL_SPARSE_BACKENDS_H
#define SHOAL_SPARSE_BACKENDS_H

#include "core/precision.h"
#include "sparse/sparse.h"

SHOAL_INTERNAL const sparse_backend *TYPED(sparse_host)(void);
SHOAL_INTERNAL const sparse_backend *TYPED(sparse_cuda)(void);

#endif
