/* Serial and OpenMP vectors. */
#include "back_end.h"

#ifdef SUNDIALS_NVECTOR_OPENMP
#include <nvector/nvector_openmp.h>
#endif

#include <string.h>

/* A thread takes runs of cells that fit in its first cache, so that a second pass over one is free. */
enum { ENTRIES_IN_RUN = 2048 };

typedef struct {
    const placed_blocks *blocks;
    sunrealtype c;
    const sunrealtype *other;
    const quotient_column *work;
} operands;

typedef void run_function(const operands *with, int64_t first_cell, int64_t end_cell);

static int for_each_run(run_function *function, operands with) {
    const int64_t count = with.blocks->count, square = (int64_t)with.blocks->size * with.blocks->size;
    const int64_t length = (ENTRIES_IN_RUN + square - 1) / square;
#pragma omp parallel for schedule(static) num_threads(with.blocks->place.threads) if (count > 4 * length)
    for (int64_t first = 0; first < count; first += length)
        function(&with, first, count - first < length ? count : first + length);
    return 0;
}

static int64_t start_of(const operands *with, int64_t cell) {
    return cell * with->blocks->size * with->blocks->size;
}

static void zero_run(const operands *with, int64_t first_cell, int64_t end_cell) {
    memset(with->blocks->entries + start_of(with, first_cell), 0,
           (size_t)start_of(with, end_cell - first_cell) * sizeof(sunrealtype));
}

static void copy_run(const operands *with, int64_t first_cell, int64_t end_cell) {
    const int64_t start = start_of(with, first_cell);
    memcpy(with->blocks->entries + start, with->other + start,
           (size_t)start_of(with, end_cell - first_cell) * sizeof(sunrealtype));
}

static void scale_add_run(const operands *with, int64_t first_cell, int64_t end_cell) {
    sunrealtype *a = with->blocks->entries;
    const sunrealtype c = with->c, *b = with->other;
    for (int64_t k = start_of(with, first_cell), end = start_of(with, end_cell); k < end; k++)
        a[k] = c * a[k] + b[k];
}

static void scale_add_identity_run(const operands *with, int64_t first_cell, int64_t end_cell) {
    sunrealtype *a = with->blocks->entries;
    const sunrealtype c = with->c;
    const int64_t n = with->blocks->size, start = start_of(with, first_cell), end = start_of(with, end_cell);
    for (int64_t k = start; k < end; k++)
        a[k] *= c;
    for (int64_t i = 0; i < n; i++)
        for (int64_t k = start + i * (n + 1); k < end; k += n * n)
            a[k] += 1;
}

static void move_unknowns_run(const operands *with, int64_t first_cell, int64_t end_cell) {
    for (int64_t cell = first_cell; cell < end_cell; cell++)
        move_unknown(with->work, cell * with->blocks->size);
}

static void store_quotients_run(const operands *with, int64_t first_cell, int64_t end_cell) {
    const quotient_column *work = with->work;
    const int64_t n = with->blocks->size;
    for (int64_t first = first_cell * n; first < end_cell * n; first += n) {
        const sunrealtype scale = 1 / increment_of(work, first + work->column);
        sunrealtype *column = with->blocks->entries + (first + work->column) * n;
        for (int64_t i = 0; i < n; i++)
            column[i] = scale * (work->moved_fy[first + i] - work->fy[first + i]);
    }
}

static int zero(const placed_blocks *a) {
    return for_each_run(zero_run, (operands){.blocks = a});
}

static int copy(const placed_blocks *to, const sunrealtype *from) {
    return for_each_run(copy_run, (operands){.blocks = to, .other = from});
}

static int scale_add(const placed_blocks *a, sunrealtype c, const sunrealtype *b) {
    return for_each_run(scale_add_run, (operands){.blocks = a, .c = c, .other = b});
}

static int scale_add_identity(const placed_blocks *a, sunrealtype c) {
    return for_each_run(scale_add_identity_run, (operands){.blocks = a, .c = c});
}

static int move_unknowns(const placed_blocks *jacobian, const quotient_column *work) {
    return for_each_run(move_unknowns_run, (operands){.blocks = jacobian, .work = work});
}

static int store_quotients(const placed_blocks *jacobian, const quotient_column *work) {
    return for_each_run(store_quotients_run, (operands){.blocks = jacobian, .work = work});
}

static shoal_status create_queue(const work_place *place, shoal_queue *queue) {
    return shoal_queue_create_host(queue, place->threads);
}

static const back_end host = {.create_queue = create_queue,
                              .entries_of = N_VGetArrayPointer,
                              .zero = zero,
                              .copy = copy,
                              .scale_add = scale_add,
                              .scale_add_identity = scale_add_identity,
                              .move_unknowns = move_unknowns,
                              .store_quotients = store_quotients};

int shoal_sundials_place_on_host(N_Vector vector, work_place *place) {
    const N_Vector_ID kind = N_VGetVectorID(vector);
    *place = (work_place){.runs = &host, .threads = 1};
#ifdef SUNDIALS_NVECTOR_OPENMP
    if (kind == SUNDIALS_NVEC_OPENMP) {
        place->threads = NV_NUM_THREADS_OMP(vector) > 1 ? NV_NUM_THREADS_OMP(vector) : 1;
        return 0;
    }
#endif
    return kind == SUNDIALS_NVEC_SERIAL
               ? 0
               : shoal_sundials_fail(
                     BAD_INPUT,
                     "Shoal takes serial, OpenMP and CUDA vectors, but this one's N_Vector_ID "
                     "is %d. Under MPI, give each rank an integrator of its own",
                     (int)kind);
}
