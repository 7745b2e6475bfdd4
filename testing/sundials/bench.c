/* usage: bench_sundials [UNKNOWNS]
 * Times an integrator's linear algebra with Shoal's solver and with SUNDIALS's own: the band solver on the
 * host, and cuSOLVER's batched QR on a GPU. SHOAL_TEST_VECTORS picks the vectors. */
#include "../support/random.h"
#include "peers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double seconds_when_idle(void) {
    struct timespec now;
    shoal_queue_sync(vector_queue);
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

typedef struct {
    double set_up, solve;
} timing;

/* The least of five. A set-up is what CVODE does with a Jacobian that it has kept. */
static timing time_solver(linear_solver with, N_Vector x, N_Vector b) {
    timing least = {INFINITY, INFINITY};
    SUNMatrix system = SUNMatClone(with.jacobian);
    int failed = SUNLinSolInitialize(with.solver);
    for (int round = 0; round < 5; round++) {
        const double start = seconds_when_idle();
        failed = failed || SUNMatCopy(with.jacobian, system) || SUNMatScaleAddI((sunrealtype)-0.1, system) ||
                 SUNLinSolSetup(with.solver, system);
        const double factored = seconds_when_idle();
        failed = failed || SUNLinSolSolve(with.solver, system, x, b, 0);
        least =
            (timing){fmin(least.set_up, factored - start), fmin(least.solve, seconds_when_idle() - factored)};
    }
    SUNMatDestroy(system);
    SUNMatDestroy(with.jacobian);
    SUNLinSolFree(with.solver);
    return failed ? (timing){NAN, NAN} : least;
}

static linear_solver create_shoal(N_Vector model, int n, const sunrealtype *entries) {
    SUNMatrix jacobian = shoal_sundials_create_matrix(model, n);
    const shoal_sundials_blocks blocks = shoal_sundials_get_blocks(jacobian);
    if (!jacobian ||
        shoal_copy(blocks.queue, blocks.entries, entries, (size_t)blocks.count * n * n * sizeof *entries)) {
        fprintf(stderr, "%s\n", jacobian ? shoal_last_error() : shoal_sundials_last_error());
        exit(EXIT_FAILURE);
    }
    return (linear_solver){jacobian, shoal_sundials_create_solver(jacobian)};
}

static bool compare(int n, int64_t cells) {
    const size_t count = (size_t)cells * n * n;
    sunrealtype *entries = malloc(count * sizeof *entries);
    if (!entries)
        return false;
    random_source source = {1};
    for (size_t k = 0; k < count; k++)
        entries[k] = (sunrealtype)random_real(&source);
    N_Vector b = new_vector(cells * n), x = N_VClone(b), peer_x = N_VClone(b);
    N_VConst(1, b);
    const timing ours = time_solver(create_shoal(b, n, entries), x, b);
    const timing peer = time_solver(create_peer(b, n, entries), peer_x, b);
    N_VLinearSum(1, x, -1, peer_x, peer_x);
    const double difference = N_VMaxNorm(peer_x) / N_VMaxNorm(x);
    printf("%5d %8ld %10.0f %10.0f %10.0f %10.0f %11.0e\n", n, (long)cells, 1e6 * ours.set_up,
           1e6 * peer.set_up, 1e6 * ours.solve, 1e6 * peer.solve, difference);
    N_VDestroy(b);
    N_VDestroy(x);
    N_VDestroy(peer_x);
    free(entries);
    return difference < sqrt(SUN_UNIT_ROUNDOFF) && !isnan(ours.solve + peer.solve);
}

int main(int argc, char **argv) {
    const int sizes[] = {3, 10, 22, 54};
    const int64_t unknowns = argc > 1 ? atol(argv[1]) : 150000;
    if (unknowns < 54 || unknowns > 30000000) {
        fprintf(stderr, "usage: bench_sundials [UNKNOWNS], with 54 to 30000000 unknowns\n");
        return 2;
    }
    int status = start_sundials();
    if (status)
        return status;
    printf("%5s %8s %10s %10s %10s %10s %11s\n", "n", "cells", "set-up us", "peer", "solve us", "peer",
           "difference");
    for (size_t k = 0; k < sizeof sizes / sizeof *sizes; k++)
        status |= !compare(sizes[k], unknowns / sizes[k]);
    end_sundials();
    return status;
}
