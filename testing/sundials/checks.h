/* What the SUNDIALS suites share. They work in host copies, so one test serves every kind of vector. */
#ifndef TESTING_SUNDIALS_CHECKS_H
#define TESTING_SUNDIALS_CHECKS_H

#include "support/suite.h"
#include "vectors.h"

#include <math.h>
#include <string.h>

#define EXPECT_DONE(call) EXPECT((call) == 0, "%s failed: %s", #call, shoal_sundials_last_error())

/* `has_failed` holds, with a message that contains `text`. */
#define EXPECT_SAID(has_failed, text)                                                                        \
    EXPECT((has_failed) && strstr(shoal_sundials_last_error(), text), "no failure said \"%s\", but \"%s\"",  \
           text, shoal_sundials_last_error())

static inline void copy_numbers(sunrealtype *to, const sunrealtype *from, int64_t count) {
    EXPECT_SUCCESS(shoal_copy(vector_queue, to, from, (size_t)count * sizeof *to));
}

static inline sunrealtype *read_vector(N_Vector vector) {
    sunrealtype *copy = case_memory((size_t)N_VGetLength(vector), sizeof *copy);
    copy_numbers(copy, entries_of(vector), N_VGetLength(vector));
    return copy;
}

static inline void write_vector(N_Vector vector, const sunrealtype *entries) {
    copy_numbers(entries_of(vector), entries, N_VGetLength(vector));
}

static inline sunrealtype *read_matrix(SUNMatrix matrix) {
    const shoal_sundials_blocks blocks = shoal_sundials_get_blocks(matrix);
    const int64_t count = blocks.count * blocks.size * blocks.size;
    sunrealtype *copy = case_memory((size_t)count, sizeof *copy);
    copy_numbers(copy, blocks.entries, count);
    return copy;
}

static inline void write_matrix(SUNMatrix matrix, const sunrealtype *entries) {
    const shoal_sundials_blocks blocks = shoal_sundials_get_blocks(matrix);
    copy_numbers(blocks.entries, entries, blocks.count * blocks.size * blocks.size);
}

static inline SUNMatrix new_matrix(N_Vector model, int block_size) {
    SUNMatrix matrix = shoal_sundials_create_matrix(model, block_size);
    EXPECT(matrix, "%s", shoal_sundials_last_error());
    return matrix;
}

static inline SUNLinearSolver new_solver(SUNMatrix matrix) {
    SUNLinearSolver solver = shoal_sundials_create_solver(matrix);
    EXPECT(solver, "%s", shoal_sundials_last_error());
    return solver;
}

#endif
