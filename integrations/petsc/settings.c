#include "settings.h"

#include "calls.h"

#include <limits.h>

static const char *const backend_names[] = {
    [SHOAL_BACKEND_HOST] = "host", [SHOAL_BACKEND_CUDA] = "cuda", [BACKEND_AUTO] = "auto"};
static const char *const weighing_names[] = {[WEIGH_BOTH_SIDES] = "both_sides",
                                             [WEIGH_RESULTS] = "results",
                                             [WEIGH_RESTRICTED] = "restricted",
                                             [WEIGH_NOTHING] = "nothing"};

static PetscErrorCode check_range(const char *option, PetscInt value, int highest) {
    PetscFunctionBegin;
    PetscCheck(value >= 0 && value <= highest, PETSC_COMM_SELF, PETSC_ERR_ARG_OUTOFRANGE,
               "%s is %" PetscInt_FMT ", but must be from 0 to %d", option, value, highest);
    PetscFunctionReturn(0);
}

static bool same_settings(const pc_settings *a, const pc_settings *b) {
    return a->block_size == b->block_size && a->detect == b->detect && a->fallback == b->fallback &&
           a->storage_tolerance == b->storage_tolerance && a->overlap == b->overlap &&
           a->weighing == b->weighing && a->backend == b->backend && a->threads == b->threads &&
           a->device == b->device;
}

PetscErrorCode shoal_settings_read(option_items PetscOptionsObject, pc_settings *settings,
                                   bool *have_changed) {
    PetscFunctionBegin;
    pc_settings read = *settings;
    PetscBool names_device = PETSC_FALSE;
    PetscOptionsHeadBegin(PetscOptionsObject, "Shoal block-Jacobi options");
    PetscCall(PetscOptionsInt("-pc_shoal_block_size", "Rows in a block, or 0 for the matrix's blocks", NULL,
                              read.block_size, &read.block_size, NULL));
    PetscCall(PetscOptionsBool("-pc_shoal_detect",
                               "Find blocks in the pattern, of up to the block size or 32", NULL, read.detect,
                               &read.detect, NULL));
    PetscCall(PetscOptionsBool("-pc_shoal_fallback", "Use the diagonal of a block that has no inverse", NULL,
                               read.fallback, &read.fallback, NULL));
    PetscCall(PetscOptionsReal("-pc_shoal_storage_tolerance",
                               "Keep an inverse in 16 or 32 bits if that costs at most this relative error",
                               NULL, read.storage_tolerance, &read.storage_tolerance, NULL));
    PetscCall(PetscOptionsInt("-pc_shoal_overlap",
                              "Layers of neighbouring rows to add to each block or patch", NULL, read.overlap,
                              &read.overlap, NULL));
    PetscCall(PetscOptionsEList("-pc_shoal_weighing", "How patches that share a row are combined", NULL,
                                weighing_names, 4, weighing_names[read.weighing], &read.weighing, NULL));
    PetscCall(PetscOptionsEList("-pc_shoal_backend", "Where the blocks are inverted and applied", NULL,
                                backend_names, 3, backend_names[read.backend], &read.backend, NULL));
    PetscCall(PetscOptionsInt("-pc_shoal_threads", "Host threads of each rank, or 0 for OpenMP's default",
                              NULL, read.threads, &read.threads, NULL));
    PetscCall(PetscOptionsInt("-pc_shoal_device", "The CUDA device's number, if it is not the matrix's", NULL,
                              read.device, &read.device, &names_device));
    PetscCall(check_range("-pc_shoal_block_size", read.block_size, SHOAL_MAX_JACOBI_BLOCK));
    PetscCall(check_range("-pc_shoal_threads", read.threads, INT_MAX));
    if (names_device)
        PetscCall(check_range("-pc_shoal_device", read.device, INT_MAX));
    PetscCall(check_range("-pc_shoal_overlap", read.overlap, SHOAL_MAX_JACOBI_BLOCK));
    PetscCheck(
        !read.detect || read.overlap == 0, PETSC_COMM_SELF, PETSC_ERR_ARG_INCOMP,
        "-pc_shoal_overlap cannot grow the blocks of -pc_shoal_detect. Use -pc_shoal_block_size alone");
    PetscCheck(read.storage_tolerance >= 0 && read.storage_tolerance < 1, PETSC_COMM_SELF,
               PETSC_ERR_ARG_OUTOFRANGE, "-pc_shoal_storage_tolerance is %g, but must be from 0 to below 1",
               (double)read.storage_tolerance);
    *have_changed = !same_settings(&read, settings);
    *settings = read;
    /* This may return, so it comes last. */
    PetscOptionsHeadEnd();
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_settings_view(const pc_settings *settings, const queue_choice *queue, bool has_patches,
                                   PetscViewer viewer) {
    PetscFunctionBegin;
    if (!queue)
        PetscCall(PetscViewerASCIIPrintf(viewer, "  back end: %s\n", backend_names[settings->backend]));
    else if (queue->backend == SHOAL_BACKEND_HOST)
        PetscCall(PetscViewerASCIIPrintf(viewer, "  back end: host, threads %d\n", queue->threads));
    else
        PetscCall(PetscViewerASCIIPrintf(viewer, "  back end: cuda, device %d\n", queue->device));
    if (has_patches)
        PetscCall(PetscViewerASCIIPrintf(viewer, "  overlap: %d, weighing: %s\n", (int)settings->overlap,
                                         weighing_names[settings->weighing]));
    PetscCall(PetscViewerASCIIPrintf(viewer, "  detection: %s, fallback: %s, storage tolerance: %g\n",
                                     settings->detect ? "on" : "off", settings->fallback ? "on" : "off",
                                     (double)settings->storage_tolerance));
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_settings_choose_queue(const pc_settings *settings, Mat matrix, queue_choice *choice) {
    PetscFunctionBegin;
    int device = NO_GPU;
    if (settings->backend != SHOAL_BACKEND_HOST)
        PetscCall(shoal_gpu_of_matrix(matrix, &device));
    if (settings->backend != SHOAL_BACKEND_CUDA && device == NO_GPU)
        *choice = (queue_choice){SHOAL_BACKEND_HOST, .threads = (int)settings->threads};
    else
        *choice =
            (queue_choice){SHOAL_BACKEND_CUDA, .device = settings->device == NO_GPU ? PetscMax(device, 0)
                                                                                    : (int)settings->device};
    PetscFunctionReturn(0);
}

static PetscErrorCode check_block_size(PetscInt size) {
    PetscFunctionBegin;
    PetscCheck(size >= 1 && size <= SHOAL_MAX_JACOBI_BLOCK, PETSC_COMM_SELF, PETSC_ERR_ARG_OUTOFRANGE,
               "The matrix has a block of %" PetscInt_FMT
               " rows, but -pc_type shoal takes 1 to %d. Choose others with -pc_shoal_block_size",
               size, SHOAL_MAX_JACOBI_BLOCK);
    PetscFunctionReturn(0);
}

static PetscErrorCode take_blocks_of_matrix(Mat matrix, shoal_block_jacobi_options *options) {
    PetscFunctionBegin;
    PetscInt count = 0, size = 0;
    const PetscInt *sizes = NULL;
    PetscCall(MatGetVariableBlockSizes(matrix, &count, &sizes));
    if (count == 0) {
        PetscCall(MatGetBlockSize(matrix, &size));
        PetscCall(check_block_size(size));
        options->size = (int)size;
        PetscFunctionReturn(0);
    }
    for (PetscInt i = 0; i < count; i++)
        PetscCall(check_block_size(sizes[i]));
    int *narrow_sizes = NULL;
    PetscCall(PetscMalloc1(count, &narrow_sizes));
    for (PetscInt i = 0; i < count; i++)
        narrow_sizes[i] = (int)sizes[i];
    options->blocking = SHOAL_BLOCKS_GIVEN;
    options->sizes = narrow_sizes;
    options->count = (int)count;
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_settings_choose_blocks(const pc_settings *settings, Mat matrix,
                                            shoal_block_jacobi_options *options) {
    PetscFunctionBegin;
    options->blocking = settings->detect ? SHOAL_BLOCKS_DETECTED : SHOAL_BLOCKS_UNIFORM;
    options->size = (int)settings->block_size;
    if (!settings->detect && settings->block_size == 0)
        PetscCall(take_blocks_of_matrix(matrix, options));
    PetscFunctionReturn(0);
}
