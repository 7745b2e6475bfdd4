/* Argument checks. Each returns true, or records a message that names the argument and the rule and returns
 * false; a front end chains them with && in the order of its arguments. */
#ifndef SHOAL_CORE_CHECK_H
#define SHOAL_CORE_CHECK_H

#include "core/call.h"
#include "core/size_rules.h"

/* What a call does with an operand. One that it leaves alone may be NULL and have stride 0. */
typedef enum { OPERAND_UNTOUCHED, OPERAND_READ, OPERAND_WRITTEN } operand_access;

typedef struct {
    const char *name;   /* "A" */
    const char *suffix; /* "a", as in lda, inca and stridea */
    operand_access access;
    size_t element_size;
    size_t alignment;
    int64_t batch;
} operand_role;

/* The role of an operand of `type` in a call that does (`touched`) or does not get to its elements. */
#define OPERAND_ROLE(type, name, suffix, access, touched, batch)                                             \
    (&(const operand_role){name, suffix, (touched) ? (access) : OPERAND_UNTOUCHED, sizeof(type),             \
                           _Alignof(type), batch})

#define REFUSE(call, ...) (shoal_fail(call, SHOAL_ERROR_INVALID_ARGUMENT, __VA_ARGS__), false)

bool shoal_check_not_null(const routine_call *call, const char *name, const void *pointer);
bool shoal_check_not_negative(const routine_call *call, const char *name, int64_t value);
bool shoal_check_range(const routine_call *call, const char *name, int64_t value, int64_t lowest,
                       int64_t highest);
bool shoal_check_trans(const routine_call *call, const char *name, shoal_trans trans);
bool shoal_check_uplo(const routine_call *call, shoal_uplo uplo);
bool shoal_check_side(const routine_call *call, shoal_side side);
bool shoal_check_diag(const routine_call *call, shoal_diag diag);

/* An array in the queue's memory. */
bool shoal_check_pointer(const routine_call *call, const char *name, const void *pointer, size_t alignment);

/* For a routine that has op(A) = A^H, but no plain transpose of a complex A. */
bool shoal_check_adjoint(const routine_call *call, shoal_trans trans, bool is_complex);

/* Each size, or the array of a variable one and its bound, max_<name>. */
bool shoal_check_sizes(const routine_call *call, const size_rules *rules, int64_t batch);

/* A fixed size must not exceed the one named `limit_name`. Variable ones are judged block by block. */
bool shoal_check_within(const routine_call *call, const char *name, extent size, const char *limit_name,
                        extent limit);

/* A matrix stored with `rows` rows. */
bool shoal_check_matrix(const routine_call *call, const operand_role *role, matrix_operand matrix, int rows);

bool shoal_check_vector(const routine_call *call, const operand_role *role, vector_operand vector,
                        int length);

/* A flat array such as ipiv or tau, with `length` entries for each block and its stride in ld<suffix>. */
bool shoal_check_flat(const routine_call *call, const operand_role *role, block_starts flat, int length);

/* NULL, or one int for each block. */
bool shoal_check_info(const routine_call *call, const int *info, int64_t batch);

static inline bool shoal_check_queue(const routine_call *call) {
    return shoal_check_not_null(call, "queue", call->queue);
}

#endif
