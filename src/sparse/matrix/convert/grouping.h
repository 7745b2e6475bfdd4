/* From pairs to sorted entries. The result does not depend on the order in which threads run. */
#ifndef SHOAL_SPARSE_MATRIX_CONVERT_GROUPING_H
#define SHOAL_SPARSE_MATRIX_CONVERT_GROUPING_H

#include "sparse/matrix/builder.h"
#include "sparse/matrix/convert/entry_list.h"
#include "sparse/matrix/matrix.h"

typedef enum {
    MERGES_DUPLICATES,
    KEEPS_DUPLICATES,
    NUMBERS_PAIRS /* merges them too, and gives `entry_of_pair` in place of the origins */
} grouping;

/* Fails the builder, with the first bad index in its message. */
void shoal_check_triplets(builder *build, const pair_list *triplets);

entry_list shoal_group_pairs(builder *build, const pair_list *pairs, grouping how);

/* Those of a matrix that is in one piece, or of its transpose. */
entry_list shoal_list_entries(builder *build, const sparse_matrix *a, bool transposes, grouping how);

/* `is_chosen` has a 0 or a 1 for each entry and room for one more, and is overwritten. */
entry_list shoal_choose_entries(builder *build, const entry_list *entries, int *is_chosen);

void shoal_drop_entries(builder *build, const entry_list *entries);

#endif
