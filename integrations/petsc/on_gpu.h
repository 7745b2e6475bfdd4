/* What a PETSc built for CUDA keeps on its GPU. With any other PETSc, or a Shoal without CUDA, nothing is. */
#ifndef SHOAL_PETSC_ON_GPU_H
#define SHOAL_PETSC_ON_GPU_H

#include <petscmat.h>
#include <shoal/queue.h>

#include <stdbool.h>

enum { NO_GPU = -1 };

/* The GPU that holds the vectors which the matrix multiplies, or NO_GPU. */
PetscErrorCode shoal_gpu_of_matrix(Mat matrix, int *device);

/* Whether a vector, a dense matrix or a sequential AIJ matrix can give the queue its entries where they are.
 * If so, call shoal_gpu_follow before the queue reads them. */
PetscErrorCode shoal_gpu_holds(shoal_queue queue, PetscObject object, bool *is_there);

/* These enclose the queue's work. The first moves it to PETSc's current stream, if that is on its GPU.
 * Whatever the current stream is, PETSc runs some operations on the default one, so the work is ordered with
 * both. */
PetscErrorCode shoal_gpu_follow(shoal_queue queue);
PetscErrorCode shoal_gpu_hand_back(shoal_queue queue);

/* The arrays of a sequential AIJ matrix that is there. Shoal's columns have 32 bits, so the pattern stays
 * NULL where PetscInt is wider. */
typedef struct {
    const int *row_start, *column;
    const PetscScalar *values;
} gpu_arrays;

PetscErrorCode shoal_gpu_open_csr(Mat matrix, gpu_arrays *arrays);
PetscErrorCode shoal_gpu_close_csr(Mat matrix, gpu_arrays *arrays);

#endif
