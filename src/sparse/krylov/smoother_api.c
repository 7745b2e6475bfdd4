/* The typed wrapper of smoothers. */
#include "core/precision.h"
#include "sparse/krylov/smoother.h"

#include <shoal/smoother.h>

shoal_status TYPED(smooth)(shoal_queue queue, shoal_operator smoother, const scalar *b, scalar *x) {
    return shoal_smooth_guess(THIS_CALL(queue), OWN_PRECISION, smoother, b, x);
}
