/* trsm and trmm take the same arguments, under the same rules. */
#ifndef SHOAL_TRSV_TRIANGLE_CALL_H
#define SHOAL_TRSV_TRIANGLE_CALL_H

#include "trsv/trsv.h"

typedef struct {
    bool is_valid, has_work;
    size_rules rules;
} triangle_call;

/* `problem` arrives with m and n as its order and right-hand sides, and leaves as a back end takes it. */
triangle_call TYPED(check_triangle_call)(const routine_call *call, trsm_problem *problem);

#endif
