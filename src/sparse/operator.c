/* The checks and the life of an operator of any kind. */
#include "sparse/operator.h"

#include <stdlib.h>

bool shoal_check_new_operator(const routine_call *call, const char *name, shoal_operator *result) {
    if (result)
        *result = NULL;
    return shoal_check_queue(call) && shoal_check_not_null(call, name, result);
}

bool shoal_check_operator(const routine_call *call, const char *name, shoal_operator a,
                          sparse_precision precision) {
    static const char *const names[] = {"single", "double", "single complex", "double complex"};
    if (!shoal_check_queue(call) || !shoal_check_not_null(call, name, a))
        return false;
    if (a->device != call->queue->device)
        return a->device < 0
                   ? REFUSE(call, "%s was made on the host, but the queue is on a GPU", name)
                   : REFUSE(call, "%s was made on GPU %d, but the queue is not on that GPU", name, a->device);
    return precision == ANY_PRECISION || precision == a->precision ||
           REFUSE(call, "%s is in %s precision, but must be in %s precision", name, names[a->precision],
                  names[precision]);
}

bool shoal_check_square(const routine_call *call, const char *name, shoal_operator a) {
    return a->rows == a->columns ||
           REFUSE(call, "%s is %d x %d, but must be square", name, a->rows, a->columns);
}

bool shoal_check_preconditioner(const routine_call *call, shoal_operator m, shoal_operator a) {
    return !m || (shoal_check_operator(call, "m", m, a->precision) && shoal_check_square(call, "m", m) &&
                  (m->rows == a->rows || REFUSE(call, "m has size %d, but a has size %d", m->rows, a->rows)));
}

bool shoal_check_reserved(const routine_call *call, const char *name, const int64_t reserved[4]) {
    return !(reserved[0] | reserved[1] | reserved[2] | reserved[3]) ||
           REFUSE(call, "%s->reserved must be 0; start the %s from {0}", name, name);
}

/* Columns of one array may lie between those of the other. */
static bool vectors_overlap(const product_vectors *vectors, uintptr_t element, uintptr_t x_length,
                            uintptr_t y_length) {
    uintptr_t x = (uintptr_t)vectors->x, y = (uintptr_t)vectors->y;
    for (int i = 0, j = 0; i < vectors->count && j < vectors->count;) {
        if (x + x_length * element <= y)
            i++, x += (uintptr_t)vectors->ldx * element;
        else if (y + y_length * element <= x)
            j++, y += (uintptr_t)vectors->ldy * element;
        else
            return true;
    }
    return false;
}

bool shoal_check_vector_pair(const routine_call *call, shoal_operator a, const char *input,
                             const char *output, const product_vectors *vectors) {
    const int x_length = input_length(a, vectors->trans), y_length = output_length(a, vectors->trans);
    if (y_length == 0 || vectors->count == 0)
        return true;
    const size_t alignment = real_bytes_of(a);
    if (x_length == 0 || (vectors->alpha.re == 0 && vectors->alpha.im == 0))
        return shoal_check_pointer(call, output, vectors->y, alignment);
    return shoal_check_pointer(call, input, vectors->x, alignment) &&
           shoal_check_pointer(call, output, vectors->y, alignment) &&
           (!vectors_overlap(vectors, element_bytes_of(a), (uintptr_t)x_length, (uintptr_t)y_length) ||
            REFUSE(call, "%s and %s must not overlap", input, output));
}

shoal_status shoal_new_operator(const routine_call *call, const operator_functions *functions, size_t bytes,
                                sparse_precision precision, int n, shoal_operator *a) {
    const shoal_status status = shoal_wait(call);
    shoal_operator made = *a = status ? NULL : shoal_host_array(call, 1, bytes);
    if (!made)
        return first_failure(status, SHOAL_ERROR_OUT_OF_MEMORY);
    atomic_init(&made->holders, 1);
    made->functions = functions;
    made->rows = made->columns = n;
    made->device = call->queue->device;
    made->precision = precision;
    return SHOAL_SUCCESS;
}

shoal_operator shoal_hold_operator(shoal_operator a) {
    if (a)
        atomic_fetch_add(&a->holders, 1);
    return a;
}

shoal_status shoal_let_go(const routine_call *call, shoal_operator a) {
    if (!a || atomic_fetch_sub(&a->holders, 1) > 1)
        return SHOAL_SUCCESS;
    const shoal_status status = a->functions->release ? a->functions->release(call, a) : SHOAL_SUCCESS;
    free(a);
    return status;
}

shoal_status shoal_deliver_operator(const routine_call *call, shoal_status status, shoal_operator made,
                                    shoal_operator *result) {
    if (status)
        shoal_let_go(call, made);
    else
        *result = made;
    return status;
}

shoal_status shoal_operator_destroy(shoal_queue queue, shoal_operator a) {
    const routine_call *call = THIS_CALL(queue);
    if (!a)
        return SHOAL_SUCCESS;
    if (!shoal_check_operator(call, "a", a, ANY_PRECISION))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    const shoal_status status = shoal_wait(call);
    return status == SHOAL_ERROR_CAPTURING ? status : first_failure(status, shoal_let_go(call, a));
}
