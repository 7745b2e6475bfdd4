/* Matrices of any shape, their conversions, and what any product with one must give. */
#ifndef TESTING_PRODUCT_CHECKS_H
#define TESTING_PRODUCT_CHECKS_H

#include "support/sparse.h"

/* Rows have up to `longest` entries anywhere, so some are empty and some have duplicates. */
sparse random_rows(int rows, int columns, int longest);

sparse transposed(const sparse *a, shoal_trans trans);

/* The caller destroys these three. The first two leave the array that a refresh reads in `values`. */
shoal_operator triplets_of(const sparse *a, int base, scalar **values);
shoal_operator dense_of(const sparse *a, int ld, scalar **values);
shoal_operator converted(shoal_operator a, shoal_convert_options options);

shoal_matrix_description description_of(shoal_operator a);

typedef struct {
    shoal_trans trans; /* 0 is SHOAL_NO_TRANS */
    int vectors;
    bool is_scaled;  /* by a random alpha and beta */
    double roundoff; /* of the stored values, beyond the precision's own */
    const scalar *x; /* packed; random if NULL */
} product_case;

/* Each element of Y is right to rounding, and a second product has the same bits. Returns Y, packed. */
scalar *check_product(const sparse *a, shoal_operator op, product_case is);

/* What a storage may change a value by, with X's rounding to 21 bits. */
double roundoff_of(shoal_storage kept_as);

#endif
