/* -pc_type shoal beside PETSc's pbjacobi and vpbjacobi, on any number of ranks. -pc_shoal_backend picks the
 * back end, and -gpu_types uses PETSc's CUDA matrices and vectors. A failure ends all ranks, which cmocka
 * cannot do, so this suite uses PETSc's errors instead. */
#include "checks.h"
#include "tests.h"

#include <shoal/queue.h>
#include <shoal_petsc.h>

#include <dirent.h>
#include <math.h>
#include <string.h>

/* The other suites' 77 is PETSC_ERR_PLIB, with which a failed check ends. */
enum { EXIT_SKIPPED = 120 };

static const MatType native_types[] = {MATAIJ, MATBAIJ};
static int rank;
static bool uses_cuda;

/* Sets the last 3 x 3 diagonal block, which only the last rank has. */
static PetscErrorCode set_last_block(Mat matrix, const PetscScalar block[9]) {
    PetscFunctionBeginUser;
    PetscInt n = 0;
    PetscCall(MatGetSize(matrix, &n, NULL));
    const PetscInt rows[] = {n - 3, n - 2, n - 1};
    if (is_last_rank())
        PetscCall(MatSetValues(matrix, 3, rows, 3, rows, block, INSERT_VALUES));
    PetscCall(assemble(matrix));
    PetscFunctionReturn(0);
}

/* Shoal's preconditioner of one problem acts as the reference of another. */
static PetscErrorCode compare_actions(problem ours, PCType reference, problem theirs) {
    PetscFunctionBeginUser;
    Mat matrix = NULL, twin = NULL;
    PC pc = NULL;
    PetscCall(create_matrix(ours, &matrix));
    PetscCall(create_matrix(theirs, &twin));
    PetscCall(create_pc(matrix, PCSHOAL, &pc));
    PetscCall(expect_same_action(pc, reference, twin));
    PetscCall(PCDestroy(&pc));
    PetscCall(MatDestroy(&matrix));
    PetscCall(MatDestroy(&twin));
    PetscFunctionReturn(0);
}

static PetscErrorCode compare_solves(problem shape, PCType reference) {
    PetscFunctionBeginUser;
    for (int is_cg = 0; is_cg < 2; is_cg++) {
        Mat matrix = NULL;
        shape.symmetry = is_cg ? HERMITIAN : UNSYMMETRIC;
        PetscCall(create_matrix(shape, &matrix));
        PetscCall(expect_same_solve(matrix, is_cg ? KSPCG : KSPGMRES, reference));
        PetscCall(MatDestroy(&matrix));
    }
    PetscFunctionReturn(0);
}

static PetscErrorCode uniform_blocks_match_pbjacobi(void) {
    PetscFunctionBeginUser;
    const int sizes[] = {1, 3, 8};
    for (size_t t = 0; t < COUNT_OF(native_types); t++)
        for (size_t s = 0; s < COUNT_OF(sizes); s++) {
            const problem plain = {.symmetry = UNSYMMETRIC, .node_size = sizes[s]};
            problem typed = plain;
            typed.type = native_types[t];
            PetscCall(compare_actions(typed, PCPBJACOBI, plain));
            PetscCall(compare_solves(typed, PCPBJACOBI));
        }
    PetscFunctionReturn(0);
}

static PetscErrorCode variable_blocks_match_vpbjacobi(void) {
    PetscFunctionBeginUser;
    const problem mixed = {.symmetry = UNSYMMETRIC};
    PetscCall(compare_actions(mixed, PCVPBJACOBI, mixed));
    PetscCall(compare_solves(mixed, PCVPBJACOBI));
    PetscFunctionReturn(0);
}

static PetscErrorCode a_rank_may_have_no_rows(void) {
    PetscFunctionBeginUser;
    for (size_t t = 0; t < COUNT_OF(native_types); t++)
        PetscCall(compare_solves(
            (problem){.type = native_types[t], .node_size = 3, .first_rank_is_empty = true}, PCPBJACOBI));
    PetscCall(compare_solves((problem){.first_rank_is_empty = true}, PCVPBJACOBI));
    PetscFunctionReturn(0);
}

static PetscErrorCode options_choose_the_blocks(void) {
    PetscFunctionBeginUser;
    const problem triples = {.symmetry = UNSYMMETRIC, .node_size = 3}, mixed = {.symmetry = UNSYMMETRIC};
    problem hidden_triples = triples, hidden_mixed = mixed, blocked = triples;
    hidden_triples.hides_blocks = hidden_mixed.hides_blocks = true;
    blocked.type = MATBAIJ;
    PetscCall(use_options("-pc_shoal_block_size 3"));
    PetscCall(compare_actions(hidden_triples, PCPBJACOBI, triples));
    PetscCall(use_options("-pc_shoal_block_size 1"));
    PetscCall(compare_actions(blocked, PCJACOBI, triples));
    PetscCall(compare_actions(mixed, PCJACOBI, mixed));
    /* No two nodes fit in 5 rows. */
    PetscCall(use_options("-pc_shoal_detect -pc_shoal_block_size 5"));
    PetscCall(compare_actions(hidden_mixed, PCVPBJACOBI, mixed));
    /* One block takes all of a rank's 108 rows or fewer. */
    const problem small = {.symmetry = UNSYMMETRIC, .side = 6, .node_size = 3};
    PetscCall(use_options("-pc_shoal_block_size 128 -sub_pc_type lu"));
    PetscCall(compare_actions(small, PCBJACOBI, small));
    PetscFunctionReturn(0);
}

static PetscErrorCode other_types_are_converted(void) {
    PetscFunctionBeginUser;
    const MatType types[] = {MATSBAIJ, MATSELL, MATDENSE};
    for (size_t t = 0; t < COUNT_OF(types); t++) {
        const problem plain = {.symmetry = t == 0 ? REAL_SYMMETRIC : UNSYMMETRIC, .node_size = 3};
        problem typed = plain;
        typed.type = types[t];
        /* Not every conversion keeps the block size. */
        PetscCall(use_options("-pc_shoal_block_size 3"));
        PetscCall(compare_actions(typed, PCPBJACOBI, plain));
    }
    PetscFunctionReturn(0);
}

static PetscErrorCode create_columns(Mat matrix, PetscInt columns, PetscInt ld, PetscScalar *entries,
                                     Mat *dense) {
    PetscFunctionBeginUser;
    PetscInt rows = 0;
    PetscCall(MatGetLocalSize(matrix, &rows, NULL));
    PetscCall(MatCreateDense(PETSC_COMM_WORLD, rows, PETSC_DECIDE, PETSC_DETERMINE, columns, entries, dense));
    PetscCall(MatDenseSetLDA(*dense, ld));
    PetscCall(assemble(*dense));
    PetscFunctionReturn(0);
}

static PetscErrorCode several_vectors_at_once(void) {
    PetscFunctionBeginUser;
    enum { COLUMNS = 5, LDX = 250, LDY = 260, PADDING = 7 };
    static PetscScalar from[COLUMNS][LDX], to[COLUMNS][LDY], expected[COLUMNS][LDY];
    for (int j = 0; j < COLUMNS; j++) {
        for (int i = 0; i < LDX; i++)
            from[j][i] = (PetscReal)((i * i + j + rank) % 11);
        for (int i = 0; i < LDY; i++)
            to[j][i] = expected[j][i] = PADDING;
    }
    Mat matrix = NULL, copy = NULL, x = NULL;
    PetscCall(create_matrix((problem){.symmetry = UNSYMMETRIC, .node_size = 3}, &matrix));
    PetscCall(copy_to_host(matrix, &copy));
    PetscCall(create_columns(matrix, COLUMNS, LDX, &from[0][0], &x));
    for (int is_ours = 0; is_ours < 2; is_ours++) {
        PC pc = NULL;
        Mat y = NULL;
        PetscCall(create_columns(matrix, COLUMNS, LDY, is_ours ? &to[0][0] : &expected[0][0], &y));
        PetscCall(create_pc(is_ours ? matrix : copy, is_ours ? PCSHOAL : PCPBJACOBI, &pc));
        PetscCall(PCMatApply(pc, x, y));
        PetscCall(PCDestroy(&pc));
        PetscCall(MatDestroy(&y));
    }
    for (int j = 0; j < COLUMNS; j++) {
        PetscReal largest = 0;
        for (int i = 0; i < LDY; i++)
            largest = PetscMax(largest, PetscAbsScalar(expected[j][i]));
        for (int i = 0; i < LDY; i++)
            EXPECT(PetscAbsScalar(to[j][i] - expected[j][i]) <= ROUNDING * largest,
                   "row %d of column %d, or its padding, differs", i, j);
    }
    PetscCall(MatDestroy(&x));
    PetscCall(MatDestroy(&copy));
    PetscCall(MatDestroy(&matrix));
    PetscFunctionReturn(0);
}

static PetscErrorCode expect_current(PC pc, PCType reference, Mat matrix, const char *history) {
    PetscFunctionBeginUser;
    PetscCall(expect_same_action(pc, reference, matrix));
    PetscCall(expect_in_view(pc, history));
    PetscFunctionReturn(0);
}

static PetscErrorCode follow_changes(MatType type) {
    PetscFunctionBeginUser;
    const problem shape = {.type = type, .symmetry = UNSYMMETRIC, .node_size = 3};
    Mat matrix = NULL, before = NULL, smaller = NULL;
    PC pc = NULL;
    PetscInt first = 0, end = 0;
    PetscCall(create_matrix(shape, &matrix));
    PetscCall(create_pc(matrix, PCSHOAL, &pc));
    PetscCall(expect_current(pc, PCPBJACOBI, matrix, "builds: 1, refreshes: 0"));
    PetscCall(MatShift(matrix, 2));
    PetscCall(expect_current(pc, PCPBJACOBI, matrix, "builds: 1, refreshes: 1"));

    /* A new entry in the last rank's first row frees its arrays, and moves everything after it. */
    PetscCall(MatDuplicate(matrix, MAT_COPY_VALUES, &before));
    PetscCall(MatGetOwnershipRange(matrix, &first, &end));
    PetscCall(MatSetOption(matrix, MAT_NEW_NONZERO_LOCATION_ERR, PETSC_FALSE));
    if (is_last_rank())
        PetscCall(MatSetValue(matrix, first, end - 1, 1, INSERT_VALUES));
    PetscCall(assemble(matrix));
    PetscCall(MatScale(matrix, 3));
    PetscCall(PCSetReusePreconditioner(pc, PETSC_TRUE));
    PetscCall(expect_current(pc, PCPBJACOBI, before, "builds: 1, refreshes: 1"));
    PetscCall(PCSetReusePreconditioner(pc, PETSC_FALSE));
    PetscCall(expect_current(pc, PCPBJACOBI, matrix, "builds: 2,"));

    PetscCall(PCSetOperators(pc, before, before));
    PetscCall(MatDestroy(&matrix));
    PetscCall(expect_current(pc, PCPBJACOBI, before, "builds: 3,"));

    PetscCall(PCReset(pc));
    PetscCall(create_matrix((problem){.type = type, .side = 4, .node_size = 2}, &smaller));
    PetscCall(PCSetOperators(pc, smaller, smaller));
    PetscCall(expect_current(pc, PCPBJACOBI, smaller, "blocks: 16, of up to 2 rows"));
    PetscCall(PCSetFromOptions(pc));
    PetscCall(MatShift(smaller, 1));
    PetscCall(expect_current(pc, PCPBJACOBI, smaller, "builds: 1, refreshes: 1"));
    PetscCall(use_options("-pc_shoal_block_size 1"));
    PetscCall(PCSetFromOptions(pc));
    PetscCall(expect_current(pc, PCJACOBI, smaller, "blocks: 32, of up to 1 rows"));
    PetscCall(use_options(""));
    PetscCall(PCSetType(pc, PCNONE));
    PetscCall(PCDestroy(&pc));
    PetscCall(MatDestroy(&before));
    PetscCall(MatDestroy(&smaller));
    PetscFunctionReturn(0);
}

static PetscErrorCode values_refresh_and_patterns_rebuild(void) {
    PetscFunctionBeginUser;
    for (size_t t = 0; t < COUNT_OF(native_types); t++)
        PetscCall(follow_changes(native_types[t]));
    PetscFunctionReturn(0);
}

static PetscErrorCode new_block_sizes_rebuild(void) {
    PetscFunctionBeginUser;
    Mat matrix = NULL;
    PC pc = NULL;
    PetscInt count = 0, swapped[81];
    const PetscInt *sizes = NULL;
    PetscCall(create_matrix((problem){.symmetry = UNSYMMETRIC}, &matrix));
    PetscCall(create_pc(matrix, PCSHOAL, &pc));
    PetscCall(PCSetUp(pc));
    PetscCall(MatShift(matrix, 1));
    PetscCall(expect_current(pc, PCVPBJACOBI, matrix, "builds: 1, refreshes: 1"));
    PetscCall(MatGetVariableBlockSizes(matrix, &count, &sizes));
    for (PetscInt i = 0; i < count; i++)
        swapped[i] = sizes[i < 2 ? 1 - i : i];
    PetscCall(MatSetVariableBlockSizes(matrix, count, swapped));
    PetscCall(MatShift(matrix, 1));
    PetscCall(expect_current(pc, PCVPBJACOBI, matrix, "builds: 2, refreshes: 1"));
    PetscCall(PCDestroy(&pc));
    PetscCall(MatDestroy(&matrix));
    PetscFunctionReturn(0);
}

static const PetscScalar singular_block[] = {2, 2, 0, 2, 2, 0, 0, 0, 4};
static const PetscScalar diagonal_block[] = {2, 0, 0, 0, 2, 0, 0, 0, 4};
static const PetscScalar dominant_block[] = {9, 1, 0, 1, 9, 0, 0, 0, 9};

static PetscErrorCode expect_outcome(KSP solver, Mat matrix, bool should_fail) {
    PetscFunctionBeginUser;
    PC pc = NULL;
    Vec b = NULL, x = NULL;
    KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
    PCFailedReason failure = PC_NOERROR;
    PetscCall(create_vector(matrix, 1, &b));
    PetscCall(VecDuplicate(b, &x));
    /* Without this, PETSc 3.18 reads the last failed reason before it sets up again. */
    PetscCall(KSPSetOperators(solver, matrix, matrix));
    PetscCall(KSPGetPC(solver, &pc));
    PetscCall(KSPSolve(solver, b, x));
    PetscCall(KSPGetConvergedReason(solver, &reason));
    PetscCall(PCGetFailedReason(pc, &failure));
    EXPECT(should_fail ? reason == KSP_DIVERGED_PC_FAILED : reason > 0, "the solve ends with %s",
           KSPConvergedReasons[reason]);
    EXPECT(failure == (should_fail ? PC_FACTOR_NUMERIC_ZEROPIVOT : PC_NOERROR), "the failed reason is %d",
           (int)failure);
    PetscCall(VecDestroy(&b));
    PetscCall(VecDestroy(&x));
    PetscFunctionReturn(0);
}

/* The first bad block meets a build, and the others a refresh. */
static PetscErrorCode fail_and_recover(KSPType method, MatType type) {
    PetscFunctionBeginUser;
    const PetscScalar nearly_singular_block[] = {1, 1, 0, 1, 1 + PETSC_MACHINE_EPSILON, 0, 0, 0, 1};
    const PetscScalar not_finite_block[] = {1, 0, 0, 0, NAN, 0, 0, 0, 1};
    const PetscScalar *const blocks[] = {singular_block, nearly_singular_block, not_finite_block};
    const char *const counts[] = {"1 singular, 0 nearly singular, 0 not finite",
                                  "0 singular, 1 nearly singular, 0 not finite",
                                  "0 singular, 0 nearly singular, 1 not finite"};
    Mat matrix = NULL;
    KSP solver = NULL;
    PC pc = NULL;
    PetscCall(create_matrix((problem){.type = type, .node_size = 3}, &matrix));
    PetscCall(create_solver(matrix, method, PCSHOAL, &solver));
    PetscCall(KSPGetPC(solver, &pc));
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        PetscCall(set_last_block(matrix, blocks[i]));
        PetscCall(expect_outcome(solver, matrix, true));
        PetscCall(expect_in_view(pc, counts[i]));
        PetscCall(expect_in_view(pc, "the first starts at row 240"));
        PetscCall(set_last_block(matrix, dominant_block));
        PetscCall(expect_outcome(solver, matrix, false));
    }
    PetscCall(KSPDestroy(&solver));
    PetscCall(MatDestroy(&matrix));
    PetscFunctionReturn(0);
}

static PetscErrorCode a_bad_block_stops_every_rank(void) {
    PetscFunctionBeginUser;
    PetscCall(fail_and_recover(KSPCG, MATAIJ));
    PetscCall(fail_and_recover(KSPGMRES, MATBAIJ));
    PetscCall(fail_and_recover(KSPPREONLY, MATAIJ));
    PetscFunctionReturn(0);
}

static PetscErrorCode the_fallback_uses_the_diagonal(void) {
    PetscFunctionBeginUser;
    const problem shape = {.symmetry = UNSYMMETRIC, .node_size = 3};
    Mat matrix = NULL, mended = NULL;
    PC pc = NULL;
    PetscCall(create_matrix(shape, &matrix));
    PetscCall(create_matrix(shape, &mended));
    PetscCall(set_last_block(matrix, singular_block));
    PetscCall(set_last_block(mended, diagonal_block));
    PetscCall(use_options("-pc_shoal_fallback"));
    PetscCall(create_pc(matrix, PCSHOAL, &pc));
    PetscCall(PCSetErrorIfFailure(pc, PETSC_TRUE));
    PetscCall(expect_current(pc, PCPBJACOBI, mended, "1 singular"));
    PetscCall(PCDestroy(&pc));
    PetscCall(MatDestroy(&matrix));
    PetscCall(MatDestroy(&mended));
    PetscFunctionReturn(0);
}

static PetscErrorCode inverses_may_be_kept_in_16_bits(void) {
    PetscFunctionBeginUser;
    Mat matrix = NULL;
    PC pc = NULL;
    PetscReal difference = 0;
    PetscCall(create_matrix((problem){.symmetry = UNSYMMETRIC, .node_size = 3}, &matrix));
    PetscCall(MatShift(matrix, 5));
    PetscCall(use_options("-pc_shoal_storage_tolerance 0.1"));
    PetscCall(create_pc(matrix, PCSHOAL, &pc));
    PetscCall(difference_from(pc, PCPBJACOBI, matrix, &difference));
    EXPECT(difference > ROUNDING && difference < 0.01, "the results are %g apart", (double)difference);
    PetscCall(expect_in_view(pc, "inverses: 81 in 16 bits"));
    PetscCall(PCDestroy(&pc));
    PetscCall(MatDestroy(&matrix));
    PetscFunctionReturn(0);
}

static int count_threads(void) {
    int count = 0;
    DIR *tasks = opendir("/proc/self/task");
    while (tasks && readdir(tasks))
        count++;
    if (tasks)
        closedir(tasks);
    return count;
}

/* OpenMP keeps its threads, so this test comes before any other could start them. */
static PetscErrorCode threads_start_only_on_request(void) {
    PetscFunctionBeginUser;
    const problem large = {.side = 20, .node_size = 8};
    const int before = count_threads();
    PetscCall(use_options("-pc_shoal_backend host"));
    PetscCall(compare_actions(large, PCPBJACOBI, large));
    EXPECT(count_threads() == before, "%d threads were started", count_threads() - before);
    PetscCall(use_options("-pc_shoal_backend host -pc_shoal_threads 2"));
    PetscCall(compare_actions(large, PCPBJACOBI, large));
    EXPECT(count_threads() == before + 1, "%d threads were started, not 1", count_threads() - before);
    PetscFunctionReturn(0);
}

static PetscErrorCode bad_options_are_refused(void) {
    PetscFunctionBeginUser;
    const char *const cases[][2] = {{"-pc_shoal_block_size 513", "is 513, but must be from 0 to 512"},
                                    {"-pc_shoal_block_size -1", "-pc_shoal_block_size is -1"},
                                    {"-pc_shoal_storage_tolerance 1", "-pc_shoal_storage_tolerance is 1"},
                                    {"-pc_shoal_threads -2", "-pc_shoal_threads is -2"},
                                    {"-pc_shoal_device -1", "-pc_shoal_device is -1"},
                                    {"-pc_shoal_overlap -1", "-pc_shoal_overlap is -1"},
                                    {"-pc_shoal_overlap 1 -pc_shoal_detect", "cannot grow"},
                                    {"-pc_shoal_weighing heavy", "heavy"},
                                    {"-pc_shoal_backend abacus", "abacus"}};
    Mat matrix = NULL;
    PC pc = NULL;
    PetscCall(create_matrix((problem){.node_size = 3}, &matrix));
    PetscCall(create_pc(matrix, PCSHOAL, &pc));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        PetscCall(use_options(cases[i][0]));
        EXPECT_ERROR(PCSetFromOptions(pc), cases[i][1]);
    }
    PetscCall(use_options(""));
    PetscCall(expect_current(pc, PCPBJACOBI, matrix, uses_cuda ? "cuda, device 0" : "host, threads 1"));
    PetscCall(use_options("-pc_shoal_backend cuda -pc_shoal_device 9999"));
    PetscCall(PCSetFromOptions(pc));
    EXPECT_ERROR(PCSetUp(pc), "shoal_queue_create_cuda");
    PetscCall(PCDestroy(&pc));
    PetscCall(MatDestroy(&matrix));
    PetscFunctionReturn(0);
}

/* Destroys the matrix. */
static PetscErrorCode expect_refusal(Mat *matrix, const char *text) {
    PetscFunctionBeginUser;
    PC pc = NULL;
    PetscCall(create_pc(*matrix, PCSHOAL, &pc));
    PetscCall(PCSetErrorIfFailure(pc, PETSC_TRUE));
    EXPECT_ERROR(PCSetUp(pc), text);
    PetscCall(PCDestroy(&pc));
    PetscCall(MatDestroy(matrix));
    PetscFunctionReturn(0);
}

static PetscErrorCode bad_matrices_are_refused_on_every_rank(void) {
    PetscFunctionBeginUser;
    const problem shape = {.node_size = 3};
    const char *const elsewhere = "could not be set up on rank";
    Mat matrix = NULL;
    PetscInt first = 0, end = 0;
    PetscCall(MatCreateShell(PETSC_COMM_WORLD, 4, 4, PETSC_DETERMINE, PETSC_DETERMINE, NULL, &matrix));
    PetscCall(expect_refusal(&matrix, "type is shell"));

    PetscCall(MatCreateDense(PETSC_COMM_WORLD, 4, 5, PETSC_DETERMINE, PETSC_DETERMINE, NULL, &matrix));
    PetscCall(assemble(matrix));
    PetscCall(expect_refusal(&matrix, "needs a square matrix"));

    PetscCall(create_matrix(shape, &matrix));
    PetscCall(set_last_block(matrix, singular_block));
    PetscCall(expect_refusal(&matrix, "starts at row 240"));

    PetscCall(create_matrix(shape, &matrix));
    PetscCall(MatGetOwnershipRange(matrix, &first, &end));
    if (is_last_rank())
        PetscCall(MatSetValue(matrix, first, first, 1, INSERT_VALUES));
    PetscCall(expect_refusal(&matrix, is_last_rank() ? "needs an assembled matrix" : elsewhere));

    PetscCall(create_matrix((problem){.side = 30, .node_size = 3}, &matrix));
    PetscCall(MatGetOwnershipRange(matrix, &first, &end));
    if (is_last_rank())
        PetscCall(MatSetVariableBlockSizes(matrix, 2, (PetscInt[]){513, end - first - 513}));
    PetscCall(expect_refusal(&matrix, is_last_rank() ? "a block of 513 rows" : elsewhere));
    PetscFunctionReturn(0);
}

static PetscErrorCode short_vectors_are_refused(void) {
    PetscFunctionBeginUser;
    Mat matrix = NULL;
    Vec x = NULL, y = NULL;
    PC pc = NULL;
    PetscCall(create_matrix((problem){.node_size = 3}, &matrix));
    PetscCall(create_vector(matrix, 1, &x));
    PetscCall(VecCreateMPI(PETSC_COMM_WORLD, 2, PETSC_DETERMINE, &y));
    PetscCall(create_pc(matrix, PCSHOAL, &pc));
    EXPECT_ERROR(PCApplyTranspose(pc, x, y), "and 2 local rows");
    PetscCall(PCDestroy(&pc));
    PetscCall(VecDestroy(&x));
    PetscCall(VecDestroy(&y));
    PetscCall(MatDestroy(&matrix));
    PetscFunctionReturn(0);
}

#define TEST(function)                                                                                       \
    { #function, function }

typedef struct {
    const char *name;
    PetscErrorCode (*run)(void);
} named_test;

static const named_test tests[] = {
    TEST(threads_start_only_on_request),   TEST(uniform_blocks_match_pbjacobi),
    TEST(variable_blocks_match_vpbjacobi), TEST(a_rank_may_have_no_rows),
    TEST(options_choose_the_blocks),       TEST(other_types_are_converted),
    TEST(several_vectors_at_once),         TEST(values_refresh_and_patterns_rebuild),
    TEST(new_block_sizes_rebuild),         TEST(a_bad_block_stops_every_rank),
    TEST(the_fallback_uses_the_diagonal),  TEST(inverses_may_be_kept_in_16_bits),
    TEST(bad_options_are_refused),         TEST(bad_matrices_are_refused_on_every_rank),
    TEST(short_vectors_are_refused),       TEST(patches_match_the_textbook),
    TEST(weights_add_up_to_one),           TEST(rows_in_no_patch_are_solved_for),
    TEST(patches_follow_changes),          TEST(patches_follow_new_triplets),
    TEST(bad_patches_are_refused),
};

static PetscErrorCode run_tests(const named_test *list, size_t count) {
    PetscFunctionBeginUser;
    for (size_t i = 0; i < count; i++) {
        PetscCall(PetscPrintf(PETSC_COMM_WORLD, "%s\n", list[i].name));
        PetscCall(use_options(""));
        PetscCall(list[i].run());
    }
    PetscFunctionReturn(0);
}

static bool lacks_gpu(void) {
    shoal_queue queue = NULL;
    const shoal_status status = shoal_queue_create_cuda(&queue, 0, NULL);
    shoal_queue_destroy(queue);
    return status == SHOAL_ERROR_NO_DEVICE;
}

int main(int argc, char **argv) {
    char backend[8] = "";
    PetscBool uses_gpu_types = PETSC_FALSE;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(shoal_petsc_register());
    PetscCallMPI(MPI_Comm_rank(PETSC_COMM_WORLD, &rank));
    PetscCall(PetscOptionsGetString(NULL, NULL, "-pc_shoal_backend", backend, sizeof backend, NULL));
    PetscCall(PetscOptionsHasName(NULL, NULL, "-gpu_types", &uses_gpu_types));
    uses_cuda = uses_gpu_types || strcmp(backend, "cuda") == 0;
    const char *obstacle = uses_cuda && lacks_gpu() ? shoal_last_error() : NULL;
    if (uses_gpu_types && !HAS_GPU_TYPES)
        obstacle = "it needs PETSc 3.21 or later, built for CUDA";
    PetscCall(obstacle ? PetscPrintf(PETSC_COMM_WORLD, "petsc is skipped: %s\n", obstacle)
                       : run_tests(tests, COUNT_OF(tests)));
#if HAS_GPU_TYPES
    const named_test on_gpu[] = {TEST(nothing_leaves_the_gpu), TEST(the_back_end_follows_the_matrix),
                                 TEST(work_keeps_to_the_current_stream)};
    if (uses_gpu_types && !obstacle)
        PetscCall(run_tests(on_gpu, COUNT_OF(on_gpu)));
#endif
    PetscCall(PetscOptionsClear(NULL));
    PetscCall(PetscFinalize());
    return obstacle ? EXIT_SKIPPED : 0;
}
