#include "stress/cases.h"

const char *routine_name(routine which) {
    static const char *const names[ROUTINE_COUNT] = {"gemm",  "gemv", "trsv",  "trsm",         "getrf",
                                                     "getrs", "gesv", "geinv", "geqrf",        "orgqr",
                                                     "ormqr", "gels", "gtsv",  "gtsv_periodic"};
    return names[which];
}

prepared_case prepare_case(case_plan plan) {
    static const char *const forms[FORM_COUNT] = {"batched", "strided", "vbatched"};
    static prepared_case (*const prepare[PRECISION_COUNT])(case_plan) = {s_prepare_case, d_prepare_case,
                                                                         c_prepare_case, z_prepare_case};
    describe_case("\n    %c%s_%s, variant %d, batch %d", "sdcz"[plan.precision], routine_name(plan.routine),
                  forms[plan.form], plan.variant, plan.batch);
    return prepare[plan.precision](plan);
}
