/* The objects behind shoal_operator, and the front ends that the typed wrappers call. */
#ifndef SHOAL_SPARSE_OPERATOR_H
#define SHOAL_SPARSE_OPERATOR_H

#include "core/check.h"
#include "core/memory.h"
#include "core/queue.h"
#include "sparse/sparse.h"

#include <shoal/solver.h>

#include <stdatomic.h>

/* What front ends need of a precision. There is one of each, so they compare by address. */
typedef struct {
    const char *name;
    int real_bytes, parts;
    const sparse_backend *(*on_host)(void), *(*on_gpu)(void);
    shoal_status (*invert)(const routine_call *call, const setup_round *round);
} sparse_precision;

typedef enum { SPARSE_MATRIX, CALLERS_FUNCTION, BLOCK_JACOBI } operator_kind;

typedef struct {
    shoal_operator source; /* the matrix */
    inverse_layout layout;
    int *host_starts; /* a copy of the layout's */
    int64_t entries, storage_bytes, table_bytes;
    uint8_t *verdicts;
    block_tally *tally;
    shoal_on_singular on_singular;
    double storage_tolerance;
} block_jacobi;

struct shoal_operator_state {
    atomic_int holders; /* the caller, and the objects made from it */
    operator_kind kind;
    int n, device;
    const sparse_precision *precision;
    const sparse_backend *backend;
    void *tables; /* in the queue's memory */
    union {
        sparse_view matrix;
        block_jacobi jacobi;
        struct {
            shoal_operator_callback callback;
            void *context;
        };
    };
};

/* Such storage is an allocation of its own, since a refresh may change its size. Otherwise it follows the
 * tables. */
static inline bool is_adaptive(const block_jacobi *jacobi) {
    return jacobi->storage_tolerance > 0;
}

static inline size_t element_bytes(const sparse_precision *precision) {
    return (size_t)precision->real_bytes * (size_t)precision->parts;
}

/* Checks the queue and the place for a result, which it clears. */
bool shoal_check_new_operator(const routine_call *call, const char *name, shoal_operator *result);

/* An operator that this queue can use, in `precision` unless that is NULL. */
bool shoal_check_operator(const routine_call *call, const char *name, shoal_operator a,
                          const sparse_precision *precision);

/* Two arrays of `count` vectors for `a`, in the queue's memory, that do not overlap. */
bool shoal_check_vector_pair(const routine_call *call, shoal_operator a, const char *input,
                             const char *output, const product_vectors *vectors);

/* Waits for the queue and makes an operator with one holder, whose own part is all zero. */
shoal_status shoal_new_operator(const routine_call *call, operator_kind kind,
                                const sparse_precision *precision, int n, shoal_operator *a);

/* Both accept NULL. The last holder to let go frees the operator. */
shoal_operator shoal_hold_operator(shoal_operator a);
shoal_status shoal_let_go(const routine_call *call, shoal_operator a);

/* Hands `made` to the caller if `status` is success, and otherwise lets go of it. */
shoal_status shoal_deliver_operator(const routine_call *call, shoal_status status, shoal_operator made,
                                    shoal_operator *result);

/* Without checks. */
shoal_status shoal_enqueue_product(const routine_call *call, shoal_operator a,
                                   const product_vectors *vectors);

/* `arrays` has the caller's sizes and pointers. */
shoal_status shoal_create_matrix(const routine_call *call, const sparse_precision *precision,
                                 const char *rows_name, const sparse_view *arrays, int layout,
                                 shoal_operator *a);
shoal_status shoal_create_callback(const routine_call *call, const sparse_precision *precision, int n,
                                   shoal_operator_callback callback, void *context, shoal_operator *a);
shoal_status shoal_apply_operator(const routine_call *call, const sparse_precision *precision,
                                  shoal_operator a, const product_vectors *vectors);
shoal_status shoal_refresh_inverses(const routine_call *call, const sparse_precision *precision,
                                    shoal_operator m, const void *values, shoal_block_jacobi_report *report);
shoal_status shoal_run_solver(const routine_call *call, const sparse_precision *precision,
                              shoal_solver solver, const void *b, void *x, double tolerance,
                              int max_iterations, shoal_solve_report *report);

#endif
