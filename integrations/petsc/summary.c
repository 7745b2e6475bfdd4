#include "summary.h"

#include <inttypes.h>

PetscErrorCode shoal_summarise(MPI_Comm ranks, const rank_jacobi *jacobi, int64_t first_bad_row,
                               pc_summary *all) {
    PetscFunctionBegin;
    const shoal_block_jacobi_report *report = &jacobi->report;
    const pc_summary own = {.sum = {report->blocks, report->singular, report->nearly_singular,
                                    report->not_finite, report->in_16_bits, report->in_32_bits,
                                    report->in_64_bits, report->inverse_bytes},
                            .most = {report->largest_size, jacobi->builds, jacobi->refreshes}};
    const int sums = sizeof own.sum / sizeof(int64_t), maxima = sizeof own.most / sizeof(int64_t);
    PetscCallMPI(MPI_Allreduce(&own.sum, &all->sum, sums, MPI_INT64_T, MPI_SUM, ranks));
    PetscCallMPI(MPI_Allreduce(&own.most, &all->most, maxima, MPI_INT64_T, MPI_MAX, ranks));
    PetscCallMPI(MPI_Allreduce(&first_bad_row, &all->first_bad_row, 1, MPI_INT64_T, MPI_MIN, ranks));
    PetscFunctionReturn(0);
}

sentence shoal_describe_bad_blocks(const pc_summary *all) {
    sentence said;
    snprintf(said.text, sizeof said.text,
             "%" PRId64 " singular, %" PRId64 " nearly singular, %" PRId64
             " not finite; the first starts at row %" PRId64,
             all->sum.singular, all->sum.nearly_singular, all->sum.not_finite, all->first_bad_row);
    return said;
}

PetscErrorCode shoal_summary_view(const pc_summary *all, const char *noun, PetscViewer viewer) {
    PetscFunctionBegin;
    PetscCall(PetscViewerASCIIPrintf(viewer, "  %s: %" PRId64 ", of up to %" PRId64 " rows\n", noun,
                                     all->sum.blocks, all->most.size));
    if (has_bad_blocks(all)) {
        const sentence bad = shoal_describe_bad_blocks(all);
        PetscCall(PetscViewerASCIIPrintf(viewer, "  %s without an inverse: %s\n", noun, bad.text));
    }
    PetscCall(PetscViewerASCIIPrintf(
        viewer,
        "  inverses: %" PRId64 " in 16 bits, %" PRId64 " in 32, %" PRId64 " in 64; %" PRId64 " bytes\n",
        all->sum.in_16_bits, all->sum.in_32_bits, all->sum.in_64_bits, all->sum.inverse_bytes));
    PetscCall(PetscViewerASCIIPrintf(viewer, "  builds: %" PRId64 ", refreshes: %" PRId64 "\n",
                                     all->most.builds, all->most.refreshes));
    PetscFunctionReturn(0);
}
