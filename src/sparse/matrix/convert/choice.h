/* Choosing a format, and a block size, from a pattern. */
#ifndef SHOAL_SPARSE_MATRIX_CONVERT_CHOICE_H
#define SHOAL_SPARSE_MATRIX_CONVERT_CHOICE_H

#include "sparse/matrix/convert/formats.h"

/* Settles what the job's options leave to Shoal. */
void shoal_choose_format(conversion *job);

#endif
