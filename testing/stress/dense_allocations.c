/* The scratch of the dense, band and line routines. */
#include "stress/allocations.h"
#include "stress/cases.h"
#include "stress/failing_heap.h"

#include <string.h>

/* A known limit. On a GPU these calls take more scratch between their launches: for a bin of larger blocks,
 * for doubted ones, or for the systems that AUTO has left to pivoting. So some blocks may be finished when it
 * runs out. */
static bool allocates_after_writing(const case_plan *plan, shoal_queue queue) {
    shoal_backend backend = SHOAL_BACKEND_HOST;
    EXPECT_SUCCESS(shoal_queue_get_backend(queue, &backend));
    return backend == SHOAL_BACKEND_CUDA &&
           (has_trait(plan->routine, ALWAYS_ALLOCATES_MIDWAY) ||
            (plan->form == VBATCHED && has_trait(plan->routine, ALLOCATES_MIDWAY)));
}

/* Each attempt has a new queue, so that what a queue allocates on first need fails too. */
static void check_call(void *context) {
    const case_plan *plan = context;
    begin_case("allocations of %s at size %d, variant %d", d_routines[plan->routine]->name, plan->size,
               plan->variant);
    const prepared_case prepared = prepare_case(*plan);
    const int live_before = live_allocations();
    bool has_failed = true;
    for (int number = 0; has_failed; number++) {
        shoal_queue queue = NULL;
        EXPECT_SUCCESS(shoal_queue_create(&queue));
        send_arena();
        fail_allocation(number);
        const shoal_status status = prepared.enqueue(prepared.call, queue);
        has_failed = stop_failing();
        const bool may_have_written = number > 0 && allocates_after_writing(plan, queue);
        EXPECT_SUCCESS(shoal_queue_destroy(queue));
        EXPECT(live_allocations() == live_before, "there is a leak when allocation %d fails", number);
        fetch_arena();
        if (has_failed && status)
            expect_out_of_memory(status, number);
        else
            EXPECT_SUCCESS(status);
        if (!status || may_have_written)
            prepared.check(prepared.call, status != SHOAL_SUCCESS);
        expect_nothing_else_changed(status ? "the call ran out of memory, but wrote"
                                           : "the call wrote outside its outputs");
    }
}

/* The large ones leave the shared memory of the SIMT runner's small card, and reach the blocked kernels. */
static int size_for(int which, int regime) {
    const int lines[] = {9, 600, 16500}, squares[] = {5, 33, has_trait(which, IS_SPECTRAL) ? 92 : 130};
    return has_trait(which, TAKES_LINES) ? lines[regime] : squares[regime];
}

static int variants_of(int which) {
    if (has_trait(which, FACTORS_FIRST))
        return 0;
    return strncmp(d_routines[which]->arguments, "method ", strlen("method ")) == 0 ? VARIANT_COUNT
           : has_trait(which, ALLOCATES_WITHOUT_PIVOTS)                             ? 2
                                                                                    : 1;
}

int fail_in_dense_calls(const arena *own) {
    enum { REGIMES = 3, DOUBLE = 1 };
    int wrong = 0;
    for (int which = 0; which < ROUTINE_COUNT; which++)
        for (int regime = 0; regime < REGIMES; regime++)
            for (int variant = 0; variant < variants_of(which); variant++)
                for (int is_mixed = 0; is_mixed <= 1; is_mixed++) {
                    const int turn = which + regime + variant;
                    const bool is_large = regime == REGIMES - 1;
                    case_plan plan = {.routine = which,
                                      .form = is_mixed   ? VBATCHED
                                              : turn % 2 ? STRIDED
                                                         : BATCHED,
                                      .precision = is_large ? DOUBLE : turn % PRECISION_COUNT,
                                      .size = size_for(which, regime),
                                      .is_square = true,
                                      .batch = is_large ? 1 + is_mixed : 7,
                                      .variant = variant};
                    wrong += !passes(own, check_call, &plan);
                }
    return wrong;
}
