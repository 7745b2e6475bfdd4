/* What a routine's description is written with, in one precision. */
#ifndef TESTING_ROUTINES_ROUTINE_H
#define TESTING_ROUTINES_ROUTINE_H

#include "reference/cholesky_ratios.h"
#include "reference/line_ratios.h"
#include "reference/oracle.h"
#include "reference/product_ratios.h"
#include "reference/rank_ratios.h"
#include "reference/ratios.h"
#include "reference/spectral_ratios.h"
#include "routines/list.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

/* An operand's slot. A result that is not a factor goes in C. The benchmark seeds an operand by its slot, so
 * moving one changes the inputs of published figures. A host peer finds its workspace after the slots. */
enum { A, B, C, D, E, F, G, PIVOTS, INFO, SLOT_COUNT, WORKSPACE = SLOT_COUNT };

/* The benchmark repeats a longer line after this many rows: a prime, which fits no kernel's pieces. */
enum { LONGEST_LINE_POOL = 262147 };

typedef enum {
    ABSENT,
    MATRICES,
    VECTORS,
    VECTORS_LIKE_A, /* they have A's increment and stride, and are shared when A is */
    FLAT_SCALARS,   /* one array for the batch in every form, like tau */
    FLAT_REALS,
    FLAT_INTEGERS,
    ONE_SCALAR, /* flat, with one entry for each block and so no leading dimension */
    ONE_REAL,
    ONE_INTEGER
} operand_kind;

typedef enum { UNUSED = 0, READ = 1, WRITTEN = 2, UPDATED = READ | WRITTEN, MAY_BE_NULL = 4 } operand_use;

/* The entries of a block that the call may touch. */
typedef enum {
    WHOLE,
    LOWER_TRIANGLE,
    UPPER_TRIANGLE,
    BELOW_DIAGONAL,
    ABOVE_DIAGONAL,
    BUT_FIRST, /* entry, or in a line of blocks the first block */
    BUT_LAST,
    BUT_FIRST_TWO,
    BUT_LAST_TWO
} block_part;

struct operand_shape {
    const char *name; /* as in the library's messages */
    operand_kind kind;
    operand_use use;
    int rows, columns; /* of one block */
    block_part part;
};

#define INFO_SHAPE ((operand_shape){"info", ONE_INTEGER, WRITTEN | MAY_BE_NULL, 1, 1, WHOLE})

static inline bool has_one_entry(operand_shape shape) {
    return shape.kind == ONE_SCALAR || shape.kind == ONE_REAL || shape.kind == ONE_INTEGER;
}

static inline bool is_flat(operand_shape shape) {
    return shape.kind == FLAT_SCALARS || shape.kind == FLAT_REALS || shape.kind == FLAT_INTEGERS ||
           has_one_entry(shape);
}

static inline bool holds_integers(operand_shape shape) {
    return shape.kind == FLAT_INTEGERS || shape.kind == ONE_INTEGER;
}

static inline bool holds_reals(operand_shape shape) {
    return shape.kind == FLAT_REALS || shape.kind == ONE_REAL;
}

static inline size_t entry_size(operand_shape shape) {
    if (holds_reals(shape))
        return sizeof(real);
    return holds_integers(shape) ? sizeof(int) : sizeof(scalar);
}

/* An operand as the forms take it. A flat one has only data and a stride. In _stepped, a matrix's increment
 * is its row step and its ld is its column step. */
typedef struct {
    void *data, *pointers;
    int ld;
    const int *lds;
    int64_t increment, stride;
} argument;

/* A routine takes those sizes and options that it has. */
struct routine_call {
    const routine_description *routine;
    const bench_variant *variant; /* only in the benchmark */
    int m, n, k, nrhs, kl, ku, b; /* the bounds, for _vbatched */
    shoal_trans trans, transb;
    shoal_side side;
    shoal_uplo uplo;
    shoal_diag diag;
    shoal_gtsv_method method;
    shoal_job job; /* gepolar has none, but SHOAL_VALUES leaves out its P */
    scalar alpha, beta;
    real tolerance;
    bool has_pivots, is_periodic, is_pentadiagonal, is_in_place;

    shoal_queue queue;
    call_form form;
    bool has_steps; /* which makes STRIDED stand for _stepped */
    int64_t batch;
    struct {
        const int *m, *n, *k, *nrhs, *kl, *ku, *b;
    } each;
    argument of[SLOT_COUNT];
};

/* One block's operands on the host, packed. Only what the call writes has a result. */
struct block_data {
    int number; /* in the batch */
    void *given[SLOT_COUNT], *result[SLOT_COUNT];
    const scalar *unprepared; /* A, before `fill` or `prepare` factored it */
};

/* The least that one block needs. A complex flop counts as one, and an entry once for each way it moves. */
struct block_cost {
    double flops, scalars, integers, pointers;
};

/* The parts of `call`'s arguments. */
#define DATA(slot) call->of[slot].data
#define POINTERS(slot) call->of[slot].pointers
#define LD(slot) call->of[slot].ld
#define STRIDE(slot) call->of[slot].stride

/* A description writes its call once, as CALL(form), and these give what each form takes. The function's name
 * is in parentheses, since a public macro of that name would see the arguments before they are expanded. */
#define SIZE(form, a) AS_##form((call->a), (call->a), (call->each.a, call->a))
#define TWO_SIZES(form, a, b) AS_##form((call->a), (call->a), (call->each.a, call->each.b, call->a)), call->b
#define THREE_SIZES(form, a, b, c)                                                                           \
    AS_##form((call->a), (call->a), (call->each.a, call->each.b, call->each.c, call->a)), call->b, call->c
#define FOUR_SIZES(form, a, b, c, d)                                                                         \
    AS_##form((call->a), (call->a), (call->each.a, call->each.b, call->each.c, call->each.d, call->a)),      \
        call->b, call->c, call->d
#define BLOCKS(form, slot) AS_##form((POINTERS(slot)), (DATA(slot)), (POINTERS(slot)))
#define MATRIX(form, slot)                                                                                   \
    BLOCKS(form, slot),                                                                                      \
        AS_##form((LD(slot)), (ROW_STEP_IN_##form(slot) LD(slot), STRIDE(slot)), (call->of[slot].lds))
#define ROW_STEP_IN_batched(slot)
#define ROW_STEP_IN_strided(slot)
#define ROW_STEP_IN_vbatched(slot)
#define ROW_STEP_IN_stepped(slot) call->of[slot].increment,
#define STEPS(form, slot) call->of[slot].increment AS_##form((), (, STRIDE(slot)), ())
#define VECTOR(form, slot) BLOCKS(form, slot), STEPS(form, slot)
#define CELLS(form, slot, strided_like) BLOCKS(form, slot) AS_##form((), (, STRIDE(strided_like)), ())
#define FLAT(slot) DATA(slot), STRIDE(slot)

#define AS_batched(batched, strided, vbatched) UNWRAP batched
#define AS_strided(batched, strided, vbatched) UNWRAP strided
#define AS_vbatched(batched, strided, vbatched) UNWRAP vbatched
#define AS_stepped AS_strided
#define UNWRAP(...) __VA_ARGS__
#define IN_ITS_FORM(CALL_AS)                                                                                 \
    (call->form == BATCHED ? CALL_AS(batched) : call->form == STRIDED ? CALL_AS(strided) : CALL_AS(vbatched))

#define ROUTINE(name) PER_PRECISION(name##_routine)
#define DECLARE_ROUTINE(name) extern const routine_description ROUTINE(name);
EACH_ROUTINE(DECLARE_ROUTINE)

/* Ends a description, which has defined ARGUMENTS, CALL, `variants` and the other required parts under their
 * fields' names. The arguments after the name set the optional fields. */
#define DESCRIBE(name, ...)                                                                                  \
    DESCRIBE_CALLED_AS(call->has_steps ? CALL(stepped) : IN_ITS_FORM(CALL), name, __VA_ARGS__)
#define DESCRIBE_LINES(name, ...) DESCRIBE_CALLED_AS(IN_ITS_FORM(CALL), name, __VA_ARGS__)
#define DESCRIBE_CALLED_AS(made, name, ...)                                                                  \
    static shoal_status enqueue(const routine_call *call) {                                                  \
        return made;                                                                                         \
    }                                                                                                        \
    const routine_description ROUTINE(name) = {REQUIRED_PARTS(name), .variants = variants, __VA_ARGS__}
#define REQUIRED_PARTS(name) #name, ARGUMENTS, shapes, enqueue, ratio, least_cost, host_peer

static inline void get_shapes(const routine_call *call, operand_shape of[SLOT_COUNT]) {
    memset(of, 0, SLOT_COUNT * sizeof *of);
    call->routine->shapes(call, of);
}

/* In the _vbatched form, with the queue as 1. It is 0 if the routine has no such argument. */
static inline int position_of(const routine_description *routine, const char *name) {
    const char *word = routine->arguments;
    for (int position = 2; *word; position++) {
        const size_t length = strcspn(word, " ");
        if (length == strlen(name) && strncmp(word, name, length) == 0)
            return position;
        word += length + (word[length] == ' ');
    }
    return 0;
}

/* A call's sizes by number, for the tests that take each in turn. */
enum { SIZE_COUNT = 7 };

static inline int *size_of(routine_call *call, int size) {
    return (int *const[]){&call->m, &call->n, &call->k, &call->nrhs, &call->kl, &call->ku, &call->b}[size];
}

static inline const int **array_of(routine_call *call, int size) {
    return (const int **const[]){&call->each.m,  &call->each.n,  &call->each.k, &call->each.nrhs,
                                 &call->each.kl, &call->each.ku, &call->each.b}[size];
}

static inline const char *name_of_size(const routine_description *routine, int size) {
    return (const char *const[]){
        "m", routine->traits & TAKES_BLOCK_LINES ? "rows" : "n", "k", "nrhs", "kl", "ku", "b"}[size];
}

static inline bool has_size(const routine_description *routine, int size) {
    return position_of(routine, name_of_size(routine, size)) > 0;
}

/* The line solvers have no matrices. */
static inline bool has_stepped_form(const routine_description *routine) {
    return !(routine->traits & (TAKES_LINES | TAKES_BLOCK_LINES));
}

/* The vectors of a line of blocks are always packed. */
static inline bool has_increments(const routine_description *routine) {
    return !(routine->traits & TAKES_BLOCK_LINES);
}

static inline double threshold_of(const routine_description *routine) {
    return routine->traits & IS_BLAS ? BLAS_THRESHOLD : LAPACK_THRESHOLD;
}

static inline block_part triangle_of(const routine_call *call) {
    if (call->diag == SHOAL_UNIT)
        return call->uplo == SHOAL_LOWER ? BELOW_DIAGONAL : ABOVE_DIAGONAL;
    return call->uplo == SHOAL_LOWER ? LOWER_TRIANGLE : UPPER_TRIANGLE;
}

static inline int inverse_slot(const routine_call *call) {
    return call->is_in_place ? A : C;
}

/* Of a symmetric or Hermitian block. */
static inline block_part stored_part(const routine_call *call) {
    return call->uplo == SHOAL_FULL ? WHOLE : call->uplo == SHOAL_LOWER ? LOWER_TRIANGLE : UPPER_TRIANGLE;
}

/* For static condensation, whose k stays within n. */
static inline void make_n_longest(routine_call *call) {
    call->m = call->n = longer_side(call->m, longer_side(call->n, call->k));
}

static inline void make_square(routine_call *call) {
    call->m = call->n = call->k = longer_side(call->m, longer_side(call->n, call->k));
}

/* The complex QR routines have no plain transpose. */
static inline void avoid_plain_transpose(routine_call *call) {
    if (IS_COMPLEX && call->trans == SHOAL_TRANS)
        call->trans = SHOAL_NO_TRANS;
}

static inline void make_a_dominant(const routine_call *call, void *const *of) {
    for (int i = 0; i < LD(A); i++)
        ((scalar *)of[A])[packed_index(LD(A), i, i)] += (real)(LD(A) + 1);
}

/* Either triangle of a random block then stands for a positive definite one. */
static inline void make_definite(int n, scalar *a) {
    for (int i = 0; i < n; i++) {
        scalar *diagonal = a + packed_index(n, i, i);
        *diagonal = (real)*diagonal + (real)((1 + IS_COMPLEX) * n + 1);
    }
}

static inline void make_a_definite(const routine_call *call, void *const *of) {
    make_definite(LD(A), of[A]);
}

/* Of eliminating k of n unknowns from one triangle. */
static inline double cholesky_flops(double n, double k) {
    return (n * n * n - (n - k) * (n - k) * (n - k)) / 3;
}

static inline char lapack_uplo(const routine_call *call) {
    return (char)(call->uplo == SHOAL_LOWER ? 'L' : 'U');
}

static inline bool wants_vectors(const routine_call *call) {
    return call->job == SHOAL_VECTORS;
}

/* From LAPACK's factors of a packed block. */
static inline scalar product_of_pivots(int n, const scalar *factors, const int *pivots) {
    scalar product = 1;
    for (int i = 0; i < n; i++)
        product *= pivots[i] == i + 1 ? factors[packed_index(n, i, i)] : -factors[packed_index(n, i, i)];
    return product;
}

static inline double triangle_count(double n) {
    return n * (n + 1) / 2;
}

static inline double qr_flops(const routine_call *call) {
    const double n = shorter_side(call->m, call->n);
    return 2 * n * n * longer_side(call->m, call->n) - 2 * n * n * n / 3;
}

static inline char lapack_trans(const routine_call *call) {
    return (char)(call->trans == SHOAL_NO_TRANS ? 'N' : call->trans == SHOAL_TRANS ? 'T' : ADJOINT_LETTER);
}

/* The entries of a host peer's workspace: 32 columns, which let QR and getri use their blocked code, gels'
 * tau, and ormqr's triangle of a block of reflectors at the widest that it allows. Eigenvalues and singular
 * values get room for LAPACK's fastest paths, and for what SPECTRAL_WORKSPACE keeps back. */
static inline int workspace_count(const routine_call *call) {
    if (call->routine->traits & IS_SPECTRAL)
        return 2 * call->m * call->n + 80 * (call->m + call->n) + 65 * 64;
    return call->routine->traits & PEER_NEEDS_WORKSPACE ? call->n * (32 + 1) + 65 * 64 : 0;
}

/* LAPACK's complex geqp3 and gelsy take 2 n reals after their workspace. */
#if IS_COMPLEX
#define PIVOTING_WORKSPACE(of)                                                                               \
    (scalar *)(of)[WORKSPACE] + call->n, workspace_count(call) - call->n, (of)[WORKSPACE]
#else
#define PIVOTING_WORKSPACE(of) (of)[WORKSPACE], workspace_count(call)
#endif

/* What LAPACK's syev, sygv and gesvd get, after `kept` entries that the peer uses itself. */
#define SPECTRAL_WORKSPACE(of, kept)                                                                         \
    WORK_AND_REALS((scalar *)(of)[WORKSPACE] + (kept) + (size_t)3 * call->n,                                 \
                   workspace_count(call) - (kept)-3 * call->n, (real *)((scalar *)(of)[WORKSPACE] + (kept)))

/* The benchmark is built without the tests' support code, and the tests without the vendor's libraries. */
#if FOR_TESTS
#include "support/cholesky_checks.h"
#include "support/drawn_call.h"
#include "support/line_systems.h"
#define IF_TESTS(function) function
#else
#define IF_TESTS(function) NULL
#endif

#if BENCH_HAS_CUDA
#include "bench/vendor.h"
#define IF_CUDA(function) function
#else
#define IF_CUDA(function) NULL
#endif

struct gpu_vendor {
    void *cublas, *cusparse, *cusolver;
    void *workspace;        /* in the queue's memory, once a peer has allocated it */
    size_t workspace_bytes; /* for the peers that share it */
};

#endif
