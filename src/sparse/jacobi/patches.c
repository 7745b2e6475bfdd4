#include "sparse/jacobi/patches.h"
#include "sparse/jacobi/blocking.h"
#include "sparse/jacobi/inverses.h"
#include "sparse/matrix/creation.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static int listed_rows(const shoal_patches *patches) {
    return patches->count ? patches->start[patches->count] - patches->layout : 0;
}

static bool check_starts(const routine_call *call, const shoal_patches *patches) {
    if (patches->start[0] != patches->layout)
        return REFUSE(call, "patches->start[0] is %d, but must be %d", patches->start[0], patches->layout);
    for (int i = 0; i < patches->count; i++) {
        const int64_t size = (int64_t)patches->start[i + 1] - patches->start[i];
        if (size < 1 || size > SHOAL_MAX_JACOBI_BLOCK)
            return REFUSE(call, "patch %d has %" PRId64 " rows, but must have from 1 to %d", i, size,
                          SHOAL_MAX_JACOBI_BLOCK);
    }
    return true;
}

bool shoal_check_patches(const routine_call *call, const shoal_patches *patches, int n) {
    if (!shoal_check_not_null(call, "patches", patches) ||
        !shoal_check_reserved(call, "patches", patches->reserved) ||
        !shoal_check_not_negative(call, "patches->count", patches->count) ||
        !shoal_check_range(call, "patches->layout", patches->layout, SHOAL_ZERO_BASED, SHOAL_ONE_BASED) ||
        !shoal_check_range(call, "patches->weighing", patches->weighing, SHOAL_WEIGH_BOTH_SIDES,
                           SHOAL_WEIGH_NOTHING) ||
        !(!patches->weights || patches->weighing != SHOAL_WEIGH_NOTHING ||
          REFUSE(call, "patches->weights is set, but patches->weighing is SHOAL_WEIGH_NOTHING")) ||
        (patches->count > 0 &&
         (!shoal_check_not_null(call, "patches->start", patches->start) ||
          !shoal_check_not_null(call, "patches->rows", patches->rows) || !check_starts(call, patches))))
        return false;
    const int base = patches->layout;
    for (int k = 0; k < listed_rows(patches); k++) {
        if (patches->rows[k] < base || patches->rows[k] - base >= n)
            return REFUSE(call, "patches->rows[%d] is %d, but must be from %d to %d", k, patches->rows[k],
                          base, n - 1 + base);
        if (patches->weights && !(patches->weights[k] >= 0 && isfinite(patches->weights[k])))
            return REFUSE(call, "patches->weights[%d] is %g, but must be finite and not negative", k,
                          patches->weights[k]);
    }
    return true;
}

typedef struct {
    int row;
    double weight;
} member;

static int compare_rows(const void *a, const void *b) {
    return ((const member *)a)->row - ((const member *)b)->row;
}

/* Each patch is sorted, so that set-up can search it. `patches_with` starts as zero for each row. */
static bool list_members(const routine_call *call, const shoal_patches *patches, int *patches_with,
                         member *members, int *sizes) {
    const int base = patches->layout, count = listed_rows(patches);
    for (int k = 0; k < count; k++)
        patches_with[patches->rows[k] - base]++;
    for (int k = 0; k < count; k++) {
        const int row = patches->rows[k] - base;
        members[k] = (member){row, patches->weights                           ? patches->weights[k]
                                   : patches->weighing == SHOAL_WEIGH_NOTHING ? 1
                                                                              : 1.0 / patches_with[row]};
    }
    for (int i = 0; i < patches->count; i++) {
        member *own = members + (patches->start[i] - base);
        sizes[i] = patches->start[i + 1] - patches->start[i];
        qsort(own, (size_t)sizes[i], sizeof *own, compare_rows);
        for (int k = 1; k < sizes[i]; k++)
            if (own[k].row == own[k - 1].row)
                return REFUSE(call, "patch %d has row %d twice", i, own[k].row + base);
    }
    return true;
}

/* From triplets, whose values are the weights to the power `exponent`. */
static shoal_status make_matrix(const routine_call *call, const block_jacobi *jacobi, const member *members,
                                double exponent, bool sums, shoal_operator *made) {
    shoal_operator m = (shoal_operator)jacobi;
    const size_t count = (size_t)jacobi->layout.n, element = element_bytes_of(m),
                 bytes = count * (element + 2 * sizeof(int));
    char *on_host = shoal_host_array(call, bytes, 1);
    if (!on_host)
        return SHOAL_ERROR_OUT_OF_MEMORY;
    int *indices = (int *)(on_host + count * element);
    for (size_t k = 0; k < count; k++) {
        const double value = pow(members[k].weight, exponent);
        if (real_bytes_of(m) == sizeof(float))
            *(float *)(on_host + k * element) = (float)value;
        else
            *(double *)(on_host + k * element) = value;
        indices[sums ? k : count + k] = members[k].row;
        indices[sums ? count + k : k] = (int)k;
    }
    void *triplets = NULL;
    shoal_status status = shoal_allocate(call, &triplets, bytes + 1);
    status = status ? status : shoal_transfer(call, triplets, on_host, bytes);
    free(on_host);
    if (!status) {
        const int *rows = (const int *)((char *)triplets + count * element);
        const given_matrix given = {m->precision,
                                    "rows",
                                    "columns",
                                    sums ? m->rows : (int)count,
                                    sums ? (int)count : m->rows,
                                    .count = (int64_t)count,
                                    .row = rows,
                                    .column = rows + count,
                                    .values = triplets};
        status = shoal_create_from_triplets(call, &given, made);
    }
    return first_failure(status, shoal_release(call, triplets));
}

shoal_status shoal_take_patches(const routine_call *call, block_jacobi *jacobi,
                                const shoal_patches *patches) {
    jacobi->layout.n = listed_rows(patches);
    member *members = shoal_host_array(call, (size_t)jacobi->layout.n, sizeof *members);
    int *sizes = shoal_host_array(call, (size_t)patches->count + (size_t)jacobi->base.rows, sizeof *sizes);
    shoal_status status = !members || !sizes ? SHOAL_ERROR_OUT_OF_MEMORY
                          : list_members(call, patches, sizes + patches->count, members, sizes)
                              ? SHOAL_SUCCESS
                              : SHOAL_ERROR_INVALID_ARGUMENT;
    const double before = patches->weighing == SHOAL_WEIGH_BOTH_SIDES ? 0.5 : 0;
    status = status ? status : make_matrix(call, jacobi, members, before, false, &jacobi->spread);
    status = status ? status : make_matrix(call, jacobi, members, 1 - before, true, &jacobi->sum);
    const shoal_block_jacobi_options blocks = {
        .blocking = SHOAL_BLOCKS_GIVEN, .sizes = sizes, .count = patches->count};
    if (!status && patches->count)
        status = shoal_choose_blocks(call, jacobi, &blocks);
    free(members);
    free(sizes);
    return status;
}

shoal_status shoal_apply_patches(const routine_call *call, const block_jacobi *jacobi,
                                 const product_vectors *vectors) {
    enum { VECTORS_AT_ONCE = 4 };
    shoal_operator first = vectors->trans == SHOAL_NO_TRANS ? jacobi->spread : jacobi->sum,
                   last = vectors->trans == SHOAL_NO_TRANS ? jacobi->sum : jacobi->spread;
    const int length = jacobi->layout.n;
    const size_t element = element_bytes_of(first);
    const size_t bytes =
        (size_t)length * element * (vectors->count < VECTORS_AT_ONCE ? vectors->count : VECTORS_AT_ONCE);
    void *work = NULL;
    shoal_status status = shoal_take_scratch(call, &work, 2 * bytes + element);
    for (int64_t done = 0; done < vectors->count && !status; done += VECTORS_AT_ONCE) {
        product_vectors spreading = *vectors;
        spreading.count =
            vectors->count - done < VECTORS_AT_ONCE ? (int)(vectors->count - done) : VECTORS_AT_ONCE;
        product_vectors inverting = spreading, summing = spreading;
        spreading.x = (const char *)vectors->x + (size_t)(done * vectors->ldx) * element;
        inverting.x = spreading.y = work;
        summing.x = inverting.y = (char *)work + bytes;
        summing.y = (char *)vectors->y + (size_t)(done * vectors->ldy) * element;
        spreading.ldy = inverting.ldx = inverting.ldy = summing.ldx = length;
        if (length > 0) {
            status = first->functions->apply(call, first, &spreading);
            status = status ? status : TYPED_AS(first, apply_inverses)(call, jacobi, &inverting);
        }
        status = status ? status : last->functions->apply(call, last, &summing);
    }
    return first_failure(status, shoal_return_scratch(call, work));
}
