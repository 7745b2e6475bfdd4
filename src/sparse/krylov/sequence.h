/* A method is a sequence of products and sweeps, which the host enqueues for either back end. */
#ifndef SHOAL_SPARSE_KRYLOV_SEQUENCE_H
#define SHOAL_SPARSE_KRYLOV_SEQUENCE_H

#include "core/queue.h"
#include "sparse/krylov/solver.h"
#include "sparse/krylov/sweep_host.h"

/* Each piece of a solve works on a copy, so it may point the sweep at other vectors. Steps do nothing once
 * one has failed. */
typedef struct {
    const routine_call *call;
    shoal_solver solver;
    sweep_problem sweep;
    scalar *preconditioned, *probe, *best_x;
    scalar *spare; /* free between two iterations, where q is not */
    double *dots;
    const int *halted; /* NULL outside iterations */
    shoal_status status;
} sequence;

typedef struct {
    int largest_restart; /* 0 if the method ignores that argument */
    bool drifts; /* its estimate may part from the true residual long before rounding would force that */
    /* Takes r, q and whatever else it needs from the workspace. */
    void (*place_vectors)(sequence *steps, memory_parts *parts);
    /* `index` counts from the cycle's start. */
    void (*iterate)(sequence *steps, int index);
    /* Brings x up to date; NULL if iterations do. */
    void (*end_cycle)(sequence *steps, int iterations);
    /* Whether starting afresh after a breakdown can lead anywhere new; NULL if it never can. */
    bool (*can_recover)(const krylov_state *ended, bool has_gained);
} krylov_method;

/* For a method whose residual may rise on the way, so that any iteration counts as progress. */
static inline bool has_iterated(const krylov_state *ended, bool has_gained) {
    (void)has_gained;
    return ended->cycle_iterations > 0;
}

/* sweeps.h says how to use it. */
#define DEFINE_SUMMING_SWEEP(name, element, when, sum_count, finish)                                         \
    shoal_status TYPED(name##_cuda)(const routine_call *call, const sweep_problem *sweep);                   \
    __attribute__((flatten)) static void name##_part(const void *sweep, int64_t part, void *scratch) {       \
        (void)scratch;                                                                                       \
        sweep_part(sweep, part, element);                                                                    \
    }                                                                                                        \
    static void name(sequence *steps) {                                                                      \
        if (!steps->status)                                                                                  \
            steps->status = FOR_BACKEND(                                                                     \
                steps->call, TYPED(name##_cuda)(steps->call, &steps->sweep),                                 \
                sweep_on_host(steps->call, &steps->sweep, name##_part, when, sum_count, finish));            \
    }

static inline scalar *next_vector(const sequence *steps, memory_parts *parts) {
    return next_part(parts, (size_t)steps->sweep.n * sizeof(scalar));
}

static inline scalar *next_basis(sequence *steps, memory_parts *parts, int vectors) {
    memory_parts one = {0};
    next_vector(steps, &one);
    steps->sweep.basis_ld = (int64_t)(one.used / sizeof(scalar));
    return next_part(parts, one.used * (size_t)vectors);
}

static inline void run_product(sequence *steps, shoal_operator a, product_vectors vectors) {
    vectors.halted = steps->halted;
    /* On the host the flag is at hand, which spares a callback the call. */
    if (!steps->status && (on_gpu(steps->call) || !steps->halted || !*steps->halted))
        steps->status = a->functions->apply(steps->call, a, &vectors);
}

static inline void multiply(sequence *steps, shoal_operator a, const scalar *x, scalar *y) {
    run_product(steps, a, one_vector(x, y));
}

/* y = A x, and then a sweep that sums Re x^H y: from the product's parts of it, where it can leave them. */
static inline void multiply_and_sum(sequence *steps, shoal_operator a, const scalar *x, scalar *y,
                                    void (*sum)(sequence *)) {
    const int n = steps->sweep.n;
    product_vectors vectors = one_vector(x, y);
    steps->sweep.dots = vectors.dots = a->dot_parts ? steps->dots : NULL;
    run_product(steps, a, vectors);
    steps->sweep.n = a->dot_parts ? a->dot_parts : n;
    sum(steps);
    steps->sweep.n = n;
}

/* Makes z stand for M vector. */
static inline void precondition(sequence *steps, scalar *vector) {
    steps->sweep.z = steps->solver->m || steps->sweep.weights_are_m ? steps->preconditioned : vector;
    if (steps->solver->m)
        multiply(steps, steps->solver->m, vector, steps->sweep.z);
}

static inline void multiply_preconditioned(sequence *steps, scalar *vector, scalar *product) {
    precondition(steps, vector);
    multiply(steps, steps->solver->a, steps->sweep.z, product);
}

#endif
