/* Checks of operands and sizes, whose memory must suit the call's queue. They answer as those of
 * check_value.h do, and a front end chains both kinds with && in the order of its arguments. */
#ifndef SHOAL_CORE_CHECK_H
#define SHOAL_CORE_CHECK_H

#include "core/check_value.h"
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

/* An array in the queue's memory. */
bool shoal_check_pointer(const routine_call *call, const char *name, const void *pointer, size_t alignment);

/* Each size, or the bound of a variable one, max_<name>, and its array unless that is NULL. */
bool shoal_check_sizes(const routine_call *call, const size_rules *rules, int64_t batch);

/* One of the rules' sizes must not exceed another. Variable ones are judged block by block. */
bool shoal_check_within(const routine_call *call, const size_rules *rules, int index, int limit_index);

/* A matrix stored with `rows` rows. */
bool shoal_check_matrix(const routine_call *call, const operand_role *role, matrix_operand matrix, int rows);

bool shoal_check_vector(const routine_call *call, const operand_role *role, vector_operand vector,
                        int length);

/* A flat array such as ipiv or tau, with `length` entries for each block and its stride in ld<suffix>. */
bool shoal_check_flat(const routine_call *call, const operand_role *role, block_starts flat, int length);

/* NULL, or one int for each block. */
bool shoal_check_info(const routine_call *call, const int *info, int64_t batch);

#endif
