/* Laying sorted entries out in a format. The values are copied when the matrix is delivered. */
#ifndef SHOAL_SPARSE_MATRIX_CONVERT_FORMATS_H
#define SHOAL_SPARSE_MATRIX_CONVERT_FORMATS_H

#include "sparse/matrix/convert/grouping.h"

typedef struct {
    builder *build;
    sparse_matrix *made;
    entry_list entries;
    const void *source_values;
    shoal_convert_options options; /* with nothing left for Shoal to choose, but max_fill */
} conversion;

/* These two take all the job's entries or a part of them. */
void shoal_make_csr(const conversion *job, const entry_list *entries);
void shoal_make_coo(const conversion *job, const entry_list *entries);

void shoal_make_ell(const conversion *job);
void shoal_make_sellp(const conversion *job);
void shoal_make_hybrid(const conversion *job);
void shoal_make_dia(const conversion *job);
void shoal_make_bsr(const conversion *job);
void shoal_make_dense(const conversion *job);

/* BSR in shorter storage, and SPLIT. */
void shoal_make_short_bsr(const conversion *job);
void shoal_make_split(const conversion *job);

/* Gives a part room for its values, and returns the origins of its slots, which start as padding. Too many
 * slots fail the builder. */
int *shoal_make_slots(const conversion *job, int64_t slots, value_copy *part);

/* Numbers the diagonals that have entries, from the lowest. Diagonal d has the offset d + 1 - rows. */
int *shoal_number_diagonals(const conversion *job, int *count);

#endif
