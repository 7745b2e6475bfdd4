/* The life of an operator of any kind, and applying one. */
#include "sparse/operator.h"

#include <stdlib.h>

bool shoal_check_new_operator(const routine_call *call, const char *name, shoal_operator *result) {
    if (result)
        *result = NULL;
    return shoal_check_queue(call) && shoal_check_not_null(call, name, result);
}

bool shoal_check_operator(const routine_call *call, const char *name, shoal_operator a,
                          const sparse_precision *precision) {
    if (!shoal_check_queue(call) || !shoal_check_not_null(call, name, a))
        return false;
    if (a->device != call->queue->device)
        return a->device < 0
                   ? REFUSE(call, "%s was made on the host, but the queue is on a GPU", name)
                   : REFUSE(call, "%s was made on GPU %d, but the queue is not on that GPU", name, a->device);
    return !precision || precision == a->precision ||
           REFUSE(call, "%s is in %s precision, but must be in %s precision", name, a->precision->name,
                  precision->name);
}

/* Columns of one array may lie between those of the other. */
static bool vectors_overlap(const product_vectors *vectors, uintptr_t element, uintptr_t n) {
    uintptr_t x = (uintptr_t)vectors->x, y = (uintptr_t)vectors->y;
    for (int i = 0, j = 0; i < vectors->count && j < vectors->count;) {
        if (x + n * element <= y)
            i++, x += (uintptr_t)vectors->ldx * element;
        else if (y + n * element <= x)
            j++, y += (uintptr_t)vectors->ldy * element;
        else
            return true;
    }
    return false;
}

bool shoal_check_vector_pair(const routine_call *call, shoal_operator a, const char *input,
                             const char *output, const product_vectors *vectors) {
    if (a->n == 0 || vectors->count == 0)
        return true;
    const size_t alignment = (size_t)a->precision->real_bytes;
    return shoal_check_pointer(call, input, vectors->x, alignment) &&
           shoal_check_pointer(call, output, vectors->y, alignment) &&
           (!vectors_overlap(vectors, element_bytes(a->precision), (uintptr_t)a->n) ||
            REFUSE(call, "%s and %s must not overlap", input, output));
}

shoal_status shoal_new_operator(const routine_call *call, operator_kind kind,
                                const sparse_precision *precision, int n, shoal_operator *a) {
    const shoal_status status = shoal_wait(call);
    shoal_operator made = *a = status ? NULL : shoal_host_array(call, 1, sizeof *made);
    if (!made)
        return first_failure(status, SHOAL_ERROR_OUT_OF_MEMORY);
    atomic_init(&made->holders, 1);
    made->kind = kind;
    made->n = n;
    made->device = call->queue->device;
    made->precision = precision;
    made->backend = on_gpu(call) ? precision->on_gpu() : precision->on_host();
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
    shoal_status status = shoal_release(call, a->tables);
    if (a->kind == BLOCK_JACOBI) {
        if (is_adaptive(&a->jacobi))
            status = first_failure(status, shoal_release(call, a->jacobi.layout.storage));
        status = first_failure(status, shoal_let_go(call, a->jacobi.source));
        free(a->jacobi.host_starts);
    }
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
    if (!shoal_check_operator(call, "a", a, NULL))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    const shoal_status status = shoal_wait(call);
    return status == SHOAL_ERROR_CAPTURING ? status : first_failure(status, shoal_let_go(call, a));
}

shoal_status shoal_create_callback(const routine_call *call, const sparse_precision *precision, int n,
                                   shoal_operator_callback callback, void *context, shoal_operator *a) {
    if (!shoal_check_new_operator(call, "a", a) || !shoal_check_not_negative(call, "n", n) ||
        !(callback || REFUSE(call, "callback must not be NULL")))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    const shoal_status status = shoal_new_operator(call, CALLERS_FUNCTION, precision, n, a);
    if (!status) {
        (*a)->callback = callback;
        (*a)->context = context;
    }
    return status;
}

static shoal_status multiply_one(const routine_call *call, shoal_operator a, const product_vectors *vector) {
    if (a->kind == SPARSE_MATRIX)
        return a->backend->multiply(call, &(const sparse_product){a->matrix, *vector});
    const int result = a->callback(a->context, call->queue, vector->x, vector->y);
    return result ? shoal_fail(call, SHOAL_ERROR_CALLBACK, "an operator's callback returned %d", result)
                  : SHOAL_SUCCESS;
}

shoal_status shoal_enqueue_product(const routine_call *call, shoal_operator a,
                                   const product_vectors *vectors) {
    if (a->kind == BLOCK_JACOBI)
        return a->backend->apply_inverses(call, &(const inverse_product){a->jacobi.layout, *vectors});
    const size_t element = element_bytes(a->precision);
    shoal_status status = SHOAL_SUCCESS;
    for (size_t i = 0; i < (size_t)vectors->count && !status; i++) {
        product_vectors one = *vectors;
        one.count = 1;
        one.x = (const char *)vectors->x + i * (size_t)vectors->ldx * element;
        one.y = (char *)vectors->y + i * (size_t)vectors->ldy * element;
        status = multiply_one(call, a, &one);
    }
    return status;
}

static bool check_ld(const routine_call *call, const char *name, int ld, int n) {
    return ld >= n || REFUSE(call, "%s is %d, but must be at least %d, the operator's size", name, ld, n);
}

shoal_status shoal_apply_operator(const routine_call *call, const sparse_precision *precision,
                                  shoal_operator a, const product_vectors *vectors) {
    if (!shoal_check_operator(call, "a", a, precision) || !shoal_check_trans(call, "trans", vectors->trans) ||
        !shoal_check_not_negative(call, "nrhs", vectors->count) ||
        !check_ld(call, "ldx", vectors->ldx, a->n) || !check_ld(call, "ldy", vectors->ldy, a->n) ||
        !shoal_check_vector_pair(call, a, "x", "y", vectors))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    if (vectors->trans != SHOAL_NO_TRANS && a->kind != BLOCK_JACOBI)
        return shoal_fail(call, SHOAL_ERROR_NOT_SUPPORTED,
                          "trans is %d, but only a block-Jacobi preconditioner can be transposed",
                          (int)vectors->trans);
    return a->n && vectors->count ? shoal_enqueue_product(call, a, vectors) : SHOAL_SUCCESS;
}
