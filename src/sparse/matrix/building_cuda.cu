// The kernels of the steps that build a matrix's pattern.
#include "sparse/matrix/builder_steps.h"
#include "sparse/matrix/chunk_steps.h"
#include "sparse/matrix/convert/format_steps.h"
#include "sparse/matrix/convert/grouping_steps.h"
#include "sparse/matrix/convert/tile_steps.h"
