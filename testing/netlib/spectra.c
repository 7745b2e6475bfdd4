/* syev, sygv and gesvd for LAPACK's SEP, SG and SVD paths. They need no workspace. */
#include "netlib/fortran.h"
#include "reference/workspace.h"

#include <complex.h>
#include <math.h>

#if IS_COMPLEX
#define SYEV FORTRAN(heev)
#define SYGV FORTRAN(hegv)
#else
#define SYEV FORTRAN(syev)
#define SYGV FORTRAN(sygv)
#endif

static shoal_job job_of(const char *option) {
    return is_letter(option, 'N') ? SHOAL_VALUES : SHOAL_VECTORS;
}

static staged stage_reals(const real *values, int count) {
    return stage(values, (size_t)count, sizeof *values);
}

SHOAL_API void SYEV(const char *jobz, const char *uplo, const int *n, scalar *A, const int *lda, real *W,
                    WORK_PARAMETERS, int *info, size_t length, size_t other_length) {
    static shimmed routine = {.symbol = IS_COMPLEX ? PRECISION_LETTER "heev_" : PRECISION_LETTER "syev_"};
    if (!begin_call(&routine, lwork)) {
        ORIGINAL(SYEV, routine)(jobz, uplo, n, A, lda, W, WORK_ARGUMENTS, info, length, other_length);
        return;
    }
    const shoal_job job = job_of(jobz);
    const shoal_uplo part = uplo_of(uplo);
    const staged a = stage_matrix(A, *n, *n, *lda), w = stage_reals(W, *n), infos = stage_info(info);
    const shim_call call = send_operands();
    if (call.form == BATCHED)
        end_call(SHOAL_SYEV(batched)(call.queue, job, part, *n, a.pointers, *lda, w.base, w.stride,
                                     infos.base, call.batch));
    else if (call.form == STRIDED)
        end_call(SHOAL_SYEV(strided)(call.queue, job, part, *n, a.base, *lda, a.stride, w.base, w.stride,
                                     infos.base, call.batch));
    else
        end_call(SHOAL_SYEV(vbatched)(call.queue, job, part, each(*n), *n, a.pointers, each(*lda), w.base,
                                      w.stride, infos.base, call.batch));
    work[0] = 1;
}

/* Shoal has no A B x = w x or B A x = w x, which are types 2 and 3. */
SHOAL_API void SYGV(const int *type, const char *jobz, const char *uplo, const int *n, scalar *A,
                    const int *lda, scalar *B, const int *ldb, real *W, WORK_PARAMETERS, int *info,
                    size_t length, size_t other_length) {
    static shimmed routine = {.symbol = IS_COMPLEX ? PRECISION_LETTER "hegv_" : PRECISION_LETTER "sygv_"};
    if (!begin_call_if(*type == 1, &routine, lwork)) {
        ORIGINAL(SYGV, routine)
        (type, jobz, uplo, n, A, lda, B, ldb, W, WORK_ARGUMENTS, info, length, other_length);
        return;
    }
    const shoal_job job = job_of(jobz);
    const shoal_uplo part = uplo_of(uplo);
    const staged a = stage_matrix(A, *n, *n, *lda), b = stage_matrix(B, *n, *n, *ldb), w = stage_reals(W, *n),
                 infos = stage_info(info);
    const shim_call call = send_operands();
    if (call.form == BATCHED)
        end_call(SHOAL_SYGV(batched)(call.queue, job, part, *n, a.pointers, *lda, b.pointers, *ldb, w.base,
                                     w.stride, infos.base, call.batch));
    else if (call.form == STRIDED)
        end_call(SHOAL_SYGV(strided)(call.queue, job, part, *n, a.base, *lda, a.stride, b.base, *ldb,
                                     b.stride, w.base, w.stride, infos.base, call.batch));
    else
        end_call(SHOAL_SYGV(vbatched)(call.queue, job, part, each(*n), *n, a.pointers, each(*lda), b.pointers,
                                      each(*ldb), w.base, w.stride, infos.base, call.batch));
    work[0] = 1;
}

/* The columns of U, or the rows of VT. */
typedef struct {
    scalar *entries;
    size_t along, across;
} vector_set;

static scalar *entry_of(vector_set set, int vector, int i) {
    return set.entries + (size_t)vector * set.across + (size_t)i * set.along;
}

/* The axis that the first `count` vectors cover least. */
static int emptiest_axis(vector_set set, int length, int count) {
    int emptiest = 0;
    long double least = 2;
    for (int i = 0; i < length; i++) {
        long double share = 0;
        for (int j = 0; j < count; j++)
            share += creall(conjl(*entry_of(set, j, i)) * *entry_of(set, j, i));
        if (share < least)
            least = share, emptiest = i;
    }
    return emptiest;
}

/* Adds a unit vector that is orthogonal to the first `count`, by Gram and Schmidt's method, twice. */
static void add_vector(vector_set set, int length, int count) {
    wide *added = zeros_or_exit((size_t)length, sizeof *added);
    added[emptiest_axis(set, length, count)] = 1;
    for (int step = 0; step < 2 * count; step++) {
        wide dot = 0;
        for (int i = 0; i < length; i++)
            dot += (wide)conjl(*entry_of(set, step % count, i)) * added[i];
        for (int i = 0; i < length; i++)
            added[i] -= dot * *entry_of(set, step % count, i);
    }
    long double square = 0;
    for (int i = 0; i < length; i++)
        square += creall(conjl(added[i]) * added[i]);
    for (int i = 0; i < length; i++)
        *entry_of(set, count, i) = (scalar)(added[i] / sqrtl(square));
    free(added);
}

/* Puts Shoal's k vectors, unchanged, where the job asks. The job 'A' wants a whole basis, so the shim adds
 * the rest. */
static void deliver(const char *job, vector_set found, int length, int k, vector_set in_a, vector_set apart) {
    if (is_letter(job, 'N') || k == 0)
        return;
    const vector_set to = is_letter(job, 'O') ? in_a : apart;
    for (int j = 0; j < k; j++)
        for (int i = 0; i < length; i++)
            *entry_of(to, j, i) = *entry_of(found, j, i);
    for (int j = k; is_letter(job, 'A') && j < length; j++)
        add_vector(to, length, j);
}

SHOAL_API void FORTRAN(gesvd)(const char *jobu, const char *jobvt, const int *m, const int *n, scalar *A,
                              const int *lda, real *S, scalar *U, const int *ldu, scalar *VT, const int *ldvt,
                              WORK_PARAMETERS, int *info, size_t length, size_t other_length) {
    static shimmed routine = {.symbol = PRECISION_LETTER "gesvd_"};
    if (!begin_call(&routine, lwork)) {
        ORIGINAL(FORTRAN(gesvd), routine)
        (jobu, jobvt, m, n, A, lda, S, U, ldu, VT, ldvt, WORK_ARGUMENTS, info, length, other_length);
        return;
    }
    /* The tester wants the vectors of its first call from every other job. Another form may choose others. */
    if (!is_letter(jobu, 'A') || !is_letter(jobvt, 'A'))
        keep_last_form();
    const shoal_job job = is_letter(jobu, 'N') ? job_of(jobvt) : SHOAL_VECTORS;
    const int k = shorter_side(*m, *n), left_ld = *m + 1, right_ld = k + 2;
    scalar *left = zeros_or_exit(packed_count(left_ld, k), sizeof *left),
           *right = zeros_or_exit(packed_count(right_ld, *n), sizeof *right);
    const staged a = stage_matrix(A, *m, *n, *lda), s = stage_reals(S, k),
                 u = stage_matrix(left, *m, k, left_ld), vt = stage_matrix(right, k, *n, right_ld),
                 infos = stage_info(info);
    const shim_call call = send_operands();
    if (call.form == BATCHED)
        end_call(SHOAL(gesvd_batched)(call.queue, job, *m, *n, a.pointers, *lda, s.base, s.stride, u.pointers,
                                      left_ld, vt.pointers, right_ld, infos.base, call.batch));
    else if (call.form == STRIDED)
        end_call(SHOAL(gesvd_strided)(call.queue, job, *m, *n, a.base, *lda, a.stride, s.base, s.stride,
                                      u.base, left_ld, u.stride, vt.base, right_ld, vt.stride, infos.base,
                                      call.batch));
    else
        end_call(SHOAL(gesvd_vbatched)(call.queue, job, each(*m), each(*n), *m, *n, a.pointers, each(*lda),
                                       s.base, s.stride, u.pointers, each(left_ld), vt.pointers,
                                       each(right_ld), infos.base, call.batch));
    deliver(jobu, (vector_set){left, 1, left_ld}, *m, k, (vector_set){A, 1, *lda}, (vector_set){U, 1, *ldu});
    deliver(jobvt, (vector_set){right, right_ld, 1}, *n, k, (vector_set){A, *lda, 1},
            (vector_set){VT, *ldvt, 1});
    free(left), free(right);
    work[0] = 1;
}
