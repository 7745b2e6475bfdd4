#include "problem.h"

#include "../support/random.h"

#include <string.h>

enum { SMALLEST_MIXED = 3 };

static int largest_size(const problem *shape) {
    return shape->node_size ? shape->node_size : shape->largest_mixed ? shape->largest_mixed : 5;
}

static int size_count(const problem *shape) {
    return shape->node_size ? 1 : largest_size(shape) - SMALLEST_MIXED + 1;
}

static PetscInt size_of(const problem *shape, int node) {
    return shape->node_size ? shape->node_size : SMALLEST_MIXED + node % size_count(shape);
}

static PetscInt first_row_of(const problem *shape, int node) {
    const int sizes = size_count(shape);
    PetscInt row = (PetscInt)node / sizes * (sizes * (size_of(shape, 0) + largest_size(shape)) / 2);
    for (int before = node - node % sizes; before < node; before++)
        row += size_of(shape, before);
    return row;
}

static PetscScalar random_scalar(random_source *source, bool is_real) {
    const PetscReal real = (PetscReal)random_real(source), imaginary = (PetscReal)random_real(source);
#if defined(PETSC_USE_COMPLEX)
    return PetscCMPLX(real, is_real ? 0 : imaginary);
#else
    (void)is_real, (void)imaginary;
    return real;
#endif
}

/* Couples two nodes by a shifted sum of two outer products, and perhaps a skew part. */
static PetscErrorCode add_edge(const problem *shape, Mat matrix, int from, int to) {
    PetscFunctionBeginUser;
    const PetscInt from_size = size_of(shape, from), n = from_size + size_of(shape, to);
    const PetscReal shift = (PetscReal)0.05, skew = shape->symmetry == UNSYMMETRIC ? (PetscReal)0.3 : 0;
    random_source source = {(uint64_t)from << 32 | (uint64_t)to};
    PetscInt *rows = NULL;
    PetscScalar *u = NULL, *v = NULL, *element = NULL;
    PetscCall(PetscMalloc4(n, &rows, n, &u, n, &v, (size_t)n * n, &element));
    for (PetscInt i = 0; i < n; i++) {
        rows[i] = i < from_size ? first_row_of(shape, from) + i : first_row_of(shape, to) + i - from_size;
        u[i] = random_scalar(&source, shape->symmetry == REAL_SYMMETRIC);
        v[i] = random_scalar(&source, shape->symmetry == REAL_SYMMETRIC);
    }
    for (PetscInt i = 0; i < n; i++)
        for (PetscInt j = 0; j < n; j++)
            element[i * n + j] = u[i] * PetscConj(u[j]) + v[i] * PetscConj(v[j]) + (i == j ? shift : 0) +
                                 skew * (u[i] * PetscConj(v[j]) - v[i] * PetscConj(u[j]));
    PetscCall(MatSetValues(matrix, n, rows, n, rows, element, ADD_VALUES));
    PetscCall(PetscFree4(rows, u, v, element));
    PetscFunctionReturn(0);
}

static PetscErrorCode declare_mixed_sizes(const problem *shape, Mat matrix, int first, int end) {
    PetscFunctionBeginUser;
    PetscInt *sizes = NULL;
    PetscCall(PetscMalloc1(end - first, &sizes));
    for (int node = first; node < end; node++)
        sizes[node - first] = size_of(shape, node);
    PetscCall(MatSetVariableBlockSizes(matrix, end - first, sizes));
    PetscCall(PetscFree(sizes));
    PetscFunctionReturn(0);
}

PetscErrorCode assemble(Mat matrix) {
    PetscFunctionBeginUser;
    PetscCall(MatAssemblyBegin(matrix, MAT_FINAL_ASSEMBLY));
    PetscCall(MatAssemblyEnd(matrix, MAT_FINAL_ASSEMBLY));
    PetscFunctionReturn(0);
}

PetscErrorCode create_matrix(problem shape, Mat *matrix) {
    PetscFunctionBeginUser;
    int rank = 0, ranks = 1;
    PetscCallMPI(MPI_Comm_rank(PETSC_COMM_WORLD, &rank));
    PetscCallMPI(MPI_Comm_size(PETSC_COMM_WORLD, &ranks));
    const int side = shape.side ? shape.side : 9, nodes = side * side;
    const int idle = shape.first_rank_is_empty && ranks > 1;
    const int first = nodes * PetscMax(rank - idle, 0) / (ranks - idle);
    const int end = nodes * (rank + 1 - idle) / (ranks - idle);
    const PetscInt rows = first_row_of(&shape, end) - first_row_of(&shape, first);
    const PetscInt per_row = (PetscInt)5 * largest_size(&shape);

    PetscCall(MatCreate(PETSC_COMM_WORLD, matrix));
    PetscCall(MatSetSizes(*matrix, rows, rows, PETSC_DETERMINE, PETSC_DETERMINE));
    if (shape.node_size && !shape.hides_blocks)
        PetscCall(MatSetBlockSize(*matrix, shape.node_size));
    /* A debugging PETSc 3.18 fails its own checks in converting to SELL. */
    const bool is_sell = shape.type && strcmp(shape.type, MATSELL) == 0;
    const bool is_aij = !shape.type || strcmp(shape.type, MATAIJ) == 0;
    PetscBool is_on_gpu = PETSC_FALSE;
    PetscCall(PetscOptionsHasName(NULL, NULL, "-gpu_types", &is_on_gpu));
    PetscCall(MatSetType(*matrix, is_sell ? MATSELL : is_aij && is_on_gpu ? MATAIJCUSPARSE : MATAIJ));
    PetscCall(MatSeqSELLSetPreallocation(*matrix, per_row, NULL));
    PetscCall(MatMPISELLSetPreallocation(*matrix, per_row, NULL, per_row, NULL));
    PetscCall(MatSeqAIJSetPreallocation(*matrix, per_row, NULL));
    PetscCall(MatMPIAIJSetPreallocation(*matrix, per_row, NULL, per_row, NULL));
    for (int node = first; node < end; node++) {
        if ((node + 1) % side)
            PetscCall(add_edge(&shape, *matrix, node, node + 1));
        if (node + side < nodes)
            PetscCall(add_edge(&shape, *matrix, node, node + side));
    }
    PetscCall(assemble(*matrix));
    if (shape.symmetry == REAL_SYMMETRIC)
        PetscCall(MatSetOption(*matrix, MAT_SYMMETRIC, PETSC_TRUE));
    if (!is_aij && !is_sell)
        PetscCall(MatConvert(*matrix, shape.type, MAT_INPLACE_MATRIX, matrix));
    if (!shape.node_size && !shape.hides_blocks)
        PetscCall(declare_mixed_sizes(&shape, *matrix, first, end));
    PetscFunctionReturn(0);
}

PetscErrorCode create_vector(Mat matrix, int seed, Vec *vector) {
    PetscFunctionBeginUser;
    PetscInt first = 0, end = 0;
    PetscScalar *entries = NULL;
    PetscCall(MatCreateVecs(matrix, vector, NULL));
    PetscCall(VecGetOwnershipRange(*vector, &first, &end));
    PetscCall(VecGetArrayWrite(*vector, &entries));
    for (PetscInt row = first; row < end; row++)
        entries[row - first] = random_scalar(&(random_source){(uint64_t)row << 32 | (uint64_t)seed}, false);
    PetscCall(VecRestoreArrayWrite(*vector, &entries));
    PetscFunctionReturn(0);
}
