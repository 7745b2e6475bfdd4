#include "support/triangles.h"

#include <string.h>

static real garbage(void) {
    return random_below(&test_random, 2) ? NAN : (real)random_real(&test_random);
}

void spoil_unread_parts(shoal_uplo uplo, int n, scalar *a) {
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++, a++)
            if (i == j)
                *a = make_scalar((real)*a, garbage());
            else if (!is_stored(uplo, i, j))
                *a = garbage();
}

void expect_other_triangle_kept(shoal_uplo uplo, int n, const scalar *before, const scalar *after,
                                int block) {
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++, before++, after++)
            EXPECT(is_stored(uplo, i, j) || memcmp(before, after, sizeof *after) == 0,
                   "block %d was written at (%d, %d), outside its triangle", block, i, j);
}

bool is_hermitian(int n, const scalar *a) {
    for (int j = 0; j < n; j++)
        for (int i = j; i < n; i++)
            if (a[packed_index(n, i, j)] != conj(a[packed_index(n, j, i)]))
                return false;
    return true;
}

void expect_complement_of_nan(shoal_uplo uplo, int n, int k, const scalar *a, int block) {
    for (int j = k; j < n; j++)
        for (int i = k; i < n; i++)
            EXPECT(!is_stored(uplo, i, j) || isnan(creal(a[packed_index(n, i, j)])),
                   "block %d failed, but its Schur complement has a number at (%d, %d)", block, i, j);
}
