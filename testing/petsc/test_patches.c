/* Overlapping patches, on one rank and across several. */
#include "checks.h"
#include "schwarz.h"
#include "tests.h"

#include <shoal_petsc.h>

enum { NODE = 3, SIDE = 9, ROWS = NODE * SIDE * SIDE };

/* A patch starts at each of the rank's nodes, if that is a multiple of `every`, and may end on another. */
static PetscErrorCode list_patches(Mat matrix, PetscInt nodes, PetscInt every, patch_list *list) {
    PetscFunctionBeginUser;
    PetscInt first = 0, end = 0;
    PetscCall(MatGetOwnershipRange(matrix, &first, &end));
    list->count = 0;
    for (PetscInt row = first; row < end; row += NODE)
        if (row / NODE % every == 0)
            PetscCall(ISCreateStride(PETSC_COMM_SELF, PetscMin(nodes * NODE, ROWS - row), row, 1,
                                     &list->sets[list->count++]));
    PetscFunctionReturn(0);
}

static PetscErrorCode destroy_list(patch_list *list) {
    PetscFunctionBeginUser;
    while (list->count > 0)
        PetscCall(ISDestroy(&list->sets[--list->count]));
    PetscFunctionReturn(0);
}

static PetscErrorCode give_patches(PC pc, Mat matrix, PetscInt nodes, PetscInt every) {
    PetscFunctionBeginUser;
    patch_list list;
    PetscCall(list_patches(matrix, nodes, every, &list));
    PetscCall(shoal_petsc_set_patches(pc, list.count, list.sets));
    PetscCall(destroy_list(&list));
    PetscFunctionReturn(0);
}

static PetscErrorCode expect_schwarz(PC pc, Mat matrix, PetscInt nodes, schwarz_method method) {
    PetscFunctionBeginUser;
    Mat reference = NULL;
    Vec x = NULL, y = NULL, expected = NULL;
    patch_list seeds;
    PetscCall(list_patches(matrix, nodes, 1, &seeds));
    PetscCall(create_schwarz_matrix(matrix, &seeds, method, &reference));
    PetscCall(create_vector(matrix, 1, &x));
    PetscCall(create_vector(matrix, 2, &y));
    PetscCall(create_vector(matrix, 3, &expected));
    for (int is_transposed = 0; is_transposed < 2; is_transposed++) {
        PetscReal difference = 0;
        PetscCall((is_transposed ? PCApplyTranspose : PCApply)(pc, x, y));
        PetscCall((is_transposed ? MatMultTranspose : MatMult)(reference, x, expected));
        PetscCall(relative_difference(y, expected, &difference));
        EXPECT(difference <= ROUNDING, "the results differ by %g", (double)difference);
    }
    PetscCall(VecDestroy(&x));
    PetscCall(VecDestroy(&y));
    PetscCall(VecDestroy(&expected));
    PetscCall(MatDestroy(&reference));
    PetscCall(destroy_list(&seeds));
    PetscFunctionReturn(0);
}

PetscErrorCode patches_match_the_textbook(void) {
    PetscFunctionBeginUser;
    const struct {
        const char *options;
        MatType matrix;
        PetscInt given_nodes;
        schwarz_method method;
    } cases[] = {{"-pc_shoal_overlap 1", MATAIJ, 0, {.overlap = 1, .before = 0.5, .after = 0.5}},
                 {"-pc_shoal_overlap 2 -pc_shoal_weighing nothing", MATBAIJ, 0, {.overlap = 2}},
                 {"-pc_shoal_overlap 2 -pc_shoal_weighing restricted",
                  MATAIJ,
                  0,
                  {.overlap = 2, .is_restricted = true}},
                 {"", MATAIJ, 4, {.before = 0.5, .after = 0.5}},
                 {"-pc_shoal_overlap 1 -pc_shoal_weighing results", MATAIJ, 3, {.overlap = 1, .after = 1}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Mat matrix = NULL;
        PC pc = NULL;
        PetscCall(use_options(cases[i].options));
        PetscCall(create_matrix((problem){cases[i].matrix, UNSYMMETRIC, .node_size = NODE}, &matrix));
        PetscCall(create_pc(matrix, PCSHOAL, &pc));
        if (cases[i].given_nodes)
            PetscCall(give_patches(pc, matrix, cases[i].given_nodes, 1));
        PetscCall(expect_schwarz(pc, matrix, PetscMax(cases[i].given_nodes, 1), cases[i].method));
        PetscCall(expect_in_view(pc, "patches: 81,"));
        PetscCall(PCDestroy(&pc));
        PetscCall(MatDestroy(&matrix));
    }
    PetscFunctionReturn(0);
}

/* Then patches of a diagonal matrix give its inverse. */
PetscErrorCode weights_add_up_to_one(void) {
    PetscFunctionBeginUser;
    const char *const options[] = {"", "-pc_shoal_overlap 1",
                                   "-pc_shoal_overlap 1 -pc_shoal_weighing results",
                                   "-pc_shoal_overlap 1 -pc_shoal_weighing restricted"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        Mat matrix = NULL;
        Vec diagonal = NULL;
        PC pc = NULL;
        PetscCall(create_matrix((problem){.node_size = NODE, .first_rank_is_empty = i == 1}, &matrix));
        PetscCall(create_vector(matrix, 4, &diagonal));
        PetscCall(MatZeroEntries(matrix));
        PetscCall(MatDiagonalSet(matrix, diagonal, INSERT_VALUES));
        PetscCall(use_options(options[i]));
        PetscCall(create_pc(matrix, PCSHOAL, &pc));
        PetscCall(give_patches(pc, matrix, 5, 2));
        PetscCall(expect_same_action(pc, PCJACOBI, matrix));
        PetscCall(PCDestroy(&pc));
        PetscCall(VecDestroy(&diagonal));
        PetscCall(MatDestroy(&matrix));
    }
    PetscFunctionReturn(0);
}

PetscErrorCode rows_in_no_patch_are_solved_for(void) {
    PetscFunctionBeginUser;
    Mat matrix = NULL;
    Vec b = NULL, x = NULL, product = NULL;
    KSP solver = NULL;
    PC pc = NULL;
    PetscReal residual = 0;
    PetscCall(create_matrix((problem){.node_size = NODE}, &matrix));
    PetscCall(create_vector(matrix, 1, &b));
    PetscCall(VecDuplicate(b, &x));
    PetscCall(VecDuplicate(b, &product));
    PetscCall(create_solver(matrix, KSPCG, PCNONE, &solver));
    PetscCall(KSPGetPC(solver, &pc));
    PetscCall(give_patches(pc, matrix, 6, 9));
    PetscCall(PCSetType(pc, PCSHOAL));
    PetscCall(PCSetFromOptions(pc));
    PetscCall(KSPSolve(solver, b, x));
    PetscCall(expect_in_view(pc, "patches: 90, of up to 18 rows"));
    PetscCall(MatMult(matrix, x, product));
    PetscCall(relative_difference(product, b, &residual));
    EXPECT(residual < 100 * PETSC_SQRT_MACHINE_EPSILON, "the residual is %g", (double)residual);
    PetscCall(KSPDestroy(&solver));
    PetscCall(VecDestroy(&b));
    PetscCall(VecDestroy(&x));
    PetscCall(VecDestroy(&product));
    PetscCall(MatDestroy(&matrix));
    PetscFunctionReturn(0);
}

static PetscErrorCode expect_columns_as_vectors(PC pc, Mat matrix) {
    PetscFunctionBeginUser;
    Mat x = NULL, y = NULL;
    Vec column = NULL, expected = NULL;
    PetscInt rows = 0;
    PetscReal difference = 0;
    PetscCall(MatGetLocalSize(matrix, &rows, NULL));
    PetscCall(MatCreateDense(PETSC_COMM_WORLD, rows, PETSC_DECIDE, PETSC_DETERMINE, 2, NULL, &x));
    PetscCall(MatSetRandom(x, NULL));
    PetscCall(MatDuplicate(x, MAT_DO_NOT_COPY_VALUES, &y));
    PetscCall(PCMatApply(pc, x, y));
    PetscCall(MatCreateVecs(x, NULL, &expected));
    PetscCall(MatDenseGetColumnVecRead(x, 1, &column));
    PetscCall(PCApply(pc, column, expected));
    PetscCall(MatDenseRestoreColumnVecRead(x, 1, &column));
    PetscCall(MatDenseGetColumnVecRead(y, 1, &column));
    PetscCall(relative_difference(column, expected, &difference));
    PetscCall(MatDenseRestoreColumnVecRead(y, 1, &column));
    EXPECT(difference <= ROUNDING, "a column differs by %g", (double)difference);
    PetscCall(VecDestroy(&expected));
    PetscCall(MatDestroy(&x));
    PetscCall(MatDestroy(&y));
    PetscFunctionReturn(0);
}

PetscErrorCode patches_follow_changes(void) {
    PetscFunctionBeginUser;
    Mat matrix = NULL;
    PC pc = NULL;
    PetscCall(use_options("-pc_shoal_weighing nothing -pc_shoal_overlap 1"));
    PetscCall(create_matrix((problem){.symmetry = UNSYMMETRIC, .node_size = NODE}, &matrix));
    PetscCall(create_pc(matrix, PCSHOAL, &pc));
    PetscCall(PCSetUp(pc));
    PetscCall(MatScale(matrix, 2));
    PetscCall(expect_schwarz(pc, matrix, 1, (schwarz_method){.overlap = 1}));
    PetscCall(expect_in_view(pc, "builds: 1, refreshes: 1"));
    PetscCall(expect_columns_as_vectors(pc, matrix));

    /* The first node's patch gains the last node, whose own is unchanged. */
    const PetscInt first_node[] = {0, 1, 2}, last_node[] = {ROWS - 3, ROWS - 2, ROWS - 1};
    const PetscScalar coupling[NODE * NODE] = {(PetscReal)0.125};
    PetscCall(MatSetOption(matrix, MAT_NEW_NONZERO_LOCATION_ERR, PETSC_FALSE));
    PetscCall(MatSetValues(matrix, NODE, first_node, NODE, last_node, coupling, INSERT_VALUES));
    PetscCall(assemble(matrix));
    PetscCall(expect_schwarz(pc, matrix, 1, (schwarz_method){.overlap = 1}));
    PetscCall(expect_in_view(pc, "builds: 2,"));

    PetscCall(give_patches(pc, matrix, 2, 1));
    PetscCall(expect_schwarz(pc, matrix, 2, (schwarz_method){.overlap = 1}));
    PetscCall(use_options("-pc_shoal_weighing nothing -pc_shoal_overlap 0"));
    PetscCall(PCSetFromOptions(pc));
    PetscCall(expect_schwarz(pc, matrix, 2, (schwarz_method){.overlap = 0}));
    PetscCall(PCReset(pc));
    PetscCall(PCSetOperators(pc, matrix, matrix));
    PetscCall(expect_same_action(pc, PCPBJACOBI, matrix));
    PetscCall(PCDestroy(&pc));
    PetscCall(MatDestroy(&matrix));
    PetscFunctionReturn(0);
}

/* Each row is coupled with the one `reach` further on. */
static PetscErrorCode assemble_from_triplets(Mat matrix, PetscInt reach) {
    PetscFunctionBeginUser;
    PetscInt first = 0, end = 0, count = 0, rows[2 * ROWS], columns[2 * ROWS];
    PetscScalar values[2 * ROWS];
    PetscCall(MatGetOwnershipRange(matrix, &first, &end));
    for (PetscInt row = first; row < end; row++)
        for (int is_diagonal = 0; is_diagonal < 2; is_diagonal++, count++) {
            rows[count] = row;
            columns[count] = is_diagonal ? row : (row + reach) % ROWS;
            values[count] = (PetscReal)(is_diagonal ? 3 + row % 5 + reach : 1);
        }
    PetscCall(MatSetPreallocationCOO(matrix, count, rows, columns));
    PetscCall(MatSetValuesCOO(matrix, values, INSERT_VALUES));
    PetscFunctionReturn(0);
}

/* That gives an MPI matrix new parts. At the longest reach, each of two ranks' regions is the whole. */
PetscErrorCode patches_follow_new_triplets(void) {
    PetscFunctionBeginUser;
    Mat matrix = NULL;
    PC pc = NULL;
    PetscBool is_on_gpu = PETSC_FALSE;
    PetscCall(PetscOptionsHasName(NULL, NULL, "-gpu_types", &is_on_gpu));
    PetscCall(use_options("-pc_shoal_weighing nothing -pc_shoal_overlap 3"));
    PetscCall(MatCreate(PETSC_COMM_WORLD, &matrix));
    PetscCall(MatSetSizes(matrix, PETSC_DECIDE, PETSC_DECIDE, ROWS, ROWS));
    PetscCall(MatSetBlockSize(matrix, NODE));
    PetscCall(MatSetType(matrix, is_on_gpu ? MATMPIAIJCUSPARSE : MATMPIAIJ));
    PetscCall(MatSetUp(matrix));
    PetscCall(create_pc(matrix, PCSHOAL, &pc));
    for (PetscInt reach = 6; reach <= 60; reach += 27) {
        PetscCall(assemble_from_triplets(matrix, reach));
        PetscCall(expect_schwarz(pc, matrix, 1, (schwarz_method){.overlap = 3}));
        PetscCall(MatScale(matrix, 2));
        PetscCall(expect_schwarz(pc, matrix, 1, (schwarz_method){.overlap = 3}));
    }
    PetscCall(expect_in_view(pc, "builds: 3, refreshes: 3"));
    PetscCall(PCDestroy(&pc));
    PetscCall(MatDestroy(&matrix));
    PetscFunctionReturn(0);
}

/* The last rank gives one patch of consecutive rows. */
static PetscErrorCode expect_refused_patch(PC pc, PetscInt first, PetscInt size, const char *text) {
    PetscFunctionBeginUser;
    IS patch = NULL;
    PetscCall(ISCreateStride(PETSC_COMM_SELF, size, first, 1, &patch));
    PetscCall(shoal_petsc_set_patches(pc, is_last_rank(), &patch));
    EXPECT_ERROR(PCSetUp(pc), is_last_rank() ? text : "could not be set up on rank");
    PetscCall(ISDestroy(&patch));
    PetscFunctionReturn(0);
}

PetscErrorCode bad_patches_are_refused(void) {
    PetscFunctionBeginUser;
    Mat matrix = NULL;
    PC pc = NULL;
    PetscCall(create_matrix((problem){.side = 20, .node_size = NODE}, &matrix));
    PetscCall(create_pc(matrix, PCSHOAL, &pc));
    PetscCall(PCSetErrorIfFailure(pc, PETSC_TRUE));
    EXPECT_ERROR(shoal_petsc_set_patches(pc, -1, NULL), "count is -1");
    EXPECT_ERROR(shoal_petsc_set_patches(pc, 1, NULL), "Patch 0 is NULL");
    PetscCall(expect_refused_patch(pc, 1190, 11, "has row 1200, but the matrix has 1200 rows"));
    PetscCall(expect_refused_patch(pc, 0, 513, "has 513 rows"));
    PetscCall(use_options("-pc_shoal_overlap 1"));
    PetscCall(PCSetFromOptions(pc));
    PetscCall(expect_refused_patch(pc, 300, 500, "the patch at row 300 has more than 512 rows"));

    PetscCall(shoal_petsc_set_patches(pc, 0, NULL));
    PetscCall(MatSetOption(matrix, MAT_KEEP_NONZERO_PATTERN, PETSC_TRUE));
    PetscCall(MatZeroRows(matrix, 1, (PetscInt[]){1199}, 0, NULL, NULL));
    EXPECT_ERROR(PCSetUp(pc), "the first starts at row 1137");
    PetscCall(PCDestroy(&pc));
    PetscCall(MatDestroy(&matrix));
    PetscFunctionReturn(0);
}
