/* Putting rows that share their columns side by side. */
#ifndef SHOAL_SPARSE_MATRIX_CONVERT_ORDERING_H
#define SHOAL_SPARSE_MATRIX_CONVERT_ORDERING_H

#include "sparse/matrix/builder.h"
#include "sparse/matrix/convert/entry_list.h"

/* Gives each row a place in bands of TALLEST_BAND, in host memory, and returns the number of bands. */
int shoal_order_rows(builder *build, const entry_list *entries, int *place_of_row);

#endif
