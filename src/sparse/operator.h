/* What joins the matrices, the preconditioners and the solvers. Each kind of operator has a struct that
 * starts with shoal_operator_state, and a table of functions. */
#ifndef SHOAL_SPARSE_OPERATOR_H
#define SHOAL_SPARSE_OPERATOR_H

#include "core/check.h"
#include "core/memory.h"
#include "core/queue.h"
#include "sparse/vectors.h"

#include <shoal/operator.h>

#include <stdatomic.h>

typedef enum { PRECISION_S, PRECISION_D, PRECISION_C, PRECISION_Z, ANY_PRECISION } sparse_precision;

/* That of a typed source file. */
#define OWN_PRECISION                                                                                        \
    ((sparse_precision)(2 * (sizeof(scalar) > sizeof(real)) + (sizeof(real) > sizeof(float))))

/* TYPED(name), for a call whose precision only its operator tells. */
#define TYPED_AS(a, name)                                                                                    \
    ((a)->precision == PRECISION_S   ? shoal_s##name                                                         \
     : (a)->precision == PRECISION_D ? shoal_d##name                                                         \
     : (a)->precision == PRECISION_C ? shoal_c##name                                                         \
                                     : shoal_z##name)

/* Arguments are checked, and neither the operator nor the vectors are empty. All but `apply` may be NULL. */
typedef struct {
    shoal_status (*apply)(const routine_call *call, shoal_operator a, const product_vectors *vectors);
    bool can_transpose;
    bool can_scale; /* otherwise `apply` sees only alpha 1 and beta 0 */
    /* Comes before each transposed product. */
    shoal_status (*prepare_transpose)(const routine_call *call, shoal_operator a);
    /* A square matrix's entries as CSR, BSR or a dense array. Preconditioners are made from them. */
    const struct sparse_view *(*arrays)(shoal_operator a);
    /* From those: the codes of row_weights.h, and scale (b - A x) in twice double precision. */
    shoal_status (*weigh_rows)(const routine_call *call, shoal_operator a, uint16_t *weights);
    shoal_status (*find_residual)(const routine_call *call, shoal_operator a, const void *x, const void *b,
                                  const double *scale, void *residual);
    /* Frees what it owns, even if it is only partly made. */
    shoal_status (*release)(const routine_call *call, shoal_operator a);
} operator_functions;

struct shoal_operator_state {
    const operator_functions *functions;
    atomic_int holders; /* the caller, and the objects made from it */
    sparse_precision precision;
    int rows, columns, device;
    bool is_copy;    /* a matrix with values of its own */
    bool is_rounded; /* its products take values in short storage */
    int dot_parts;   /* 0 if its products cannot leave `dots` */
};

static inline const struct sparse_view *arrays_of(shoal_operator a) {
    return a->functions->arrays ? a->functions->arrays(a) : NULL;
}

static inline int input_length(shoal_operator a, shoal_trans trans) {
    return trans == SHOAL_NO_TRANS ? a->columns : a->rows;
}

static inline int output_length(shoal_operator a, shoal_trans trans) {
    return trans == SHOAL_NO_TRANS ? a->rows : a->columns;
}

static inline size_t real_bytes_in(sparse_precision precision) {
    return precision == PRECISION_S || precision == PRECISION_C ? sizeof(float) : sizeof(double);
}

static inline size_t real_bytes_of(shoal_operator a) {
    return real_bytes_in(a->precision);
}

static inline size_t element_bytes_of(shoal_operator a) {
    return real_bytes_of(a) * (a->precision < PRECISION_C ? 1 : 2);
}

/* Checks the queue and the place for a result, which it clears. */
bool shoal_check_new_operator(const routine_call *call, const char *name, shoal_operator *result);

/* An operator that this queue can use. */
bool shoal_check_operator(const routine_call *call, const char *name, shoal_operator a,
                          sparse_precision precision);

bool shoal_check_square(const routine_call *call, const char *name, shoal_operator a);

/* NULL, or a square operator that goes with `a`. */
bool shoal_check_preconditioner(const routine_call *call, shoal_operator m, shoal_operator a);

/* The four words at the end of a struct of options. */
bool shoal_check_reserved(const routine_call *call, const char *name, const int64_t reserved[4]);

/* Two arrays of `count` vectors for `a`, in the queue's memory, that do not overlap. */
bool shoal_check_vector_pair(const routine_call *call, shoal_operator a, const char *input,
                             const char *output, const product_vectors *vectors);

/* Waits for the queue and makes a square operator of `bytes` with one holder, whose own part is all zero. */
shoal_status shoal_new_operator(const routine_call *call, const operator_functions *functions, size_t bytes,
                                sparse_precision precision, int n, shoal_operator *a);

/* A checked product with any alpha and beta, by any operator. */
typedef shoal_status product_scaler(const routine_call *call, shoal_operator a,
                                    const product_vectors *vectors);
product_scaler shoal_sscaled_product, shoal_dscaled_product, shoal_cscaled_product, shoal_zscaled_product;

typedef shoal_status vector_summer(const routine_call *call, int length, const vector_sum *sum);
vector_summer shoal_ssum_vectors, shoal_dsum_vectors, shoal_csum_vectors, shoal_zsum_vectors;

/* Both accept NULL. The last holder to let go frees the operator. */
shoal_operator shoal_hold_operator(shoal_operator a);
shoal_status shoal_let_go(const routine_call *call, shoal_operator a);

/* Hands `made` to the caller if `status` is success, and otherwise lets go of it. */
shoal_status shoal_deliver_operator(const routine_call *call, shoal_status status, shoal_operator made,
                                    shoal_operator *result);

#endif
