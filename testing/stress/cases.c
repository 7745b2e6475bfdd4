#include "stress/cases.h"

prepared_case prepare_case(case_plan plan) {
    static const char *const forms[FORM_COUNT] = {"batched", "strided", "vbatched"};
    static prepared_case (*const prepare[PRECISION_COUNT])(case_plan) = {s_prepare_case, d_prepare_case,
                                                                         c_prepare_case, z_prepare_case};
    describe_case("\n    %c%s_%s, variant %d, batch %d", "sdcz"[plan.precision],
                  d_routines[plan.routine] -> name, plan.has_steps ? "stepped" : forms[plan.form],
                  plan.variant, plan.batch);
    return prepare[plan.precision](plan);
}
