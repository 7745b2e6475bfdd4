/* OpenBLAS has one thread count for the process, and the user's is not Shoal's to change. So Shoal loads its
 * own copy into a new linker namespace, where a second C library shows it an environment that asks for one
 * thread. That copy starts no threads, shares no state with the user's, and sees no preloaded symbols. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for dlmopen and MAP_ANONYMOUS */
#include "core/host_openblas.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>

#ifdef __GLIBC__
#include <gnu/lib-names.h>
#endif

enum {
    COLUMN_MAJOR = 102,
    FEWEST_BUFFERS = 50, /* every build's table holds this many, or two for each of its MAX_THREADS */
    MOST_BUFFERS = 1024,
    ABOVE_ANY_BUFFER = 272 << 20
};

#define GEMM_OF(factor)                                                                                      \
    (int order, int transa, int transb, int m, int n, int k, factor alpha, const void *a, int lda,           \
     const void *b, int ldb, factor beta, void *c, int ldc)

static struct {
    void(*sgemm) GEMM_OF(float);
    void(*dgemm) GEMM_OF(double);
    void(*cgemm) GEMM_OF(const void *);
    void(*zgemm) GEMM_OF(const void *);
    void *(*take_buffer)(int position);
    void (*return_buffer)(void *buffer);
    int most_threads; /* 0 where the library cannot be used */
    int threads, buffers;
} openblas;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool is_switched_off;
static char bad_setting[32];

static void read_setting(void) {
    const char *setting = getenv("SHOAL_OPENBLAS");
    if (!setting || !*setting)
        return;
    is_switched_off = strcasecmp(setting, "off") == 0 || strcmp(setting, "0") == 0;
    if (!is_switched_off && strcasecmp(setting, "on") != 0 && strcmp(setting, "1") != 0)
        snprintf(bad_setting, sizeof bad_setting, "%s", setting);
}

shoal_status shoal_openblas_read_setting(const routine_call *call) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_setting);
    if (*bad_setting)
        return shoal_fail(call, SHOAL_ERROR_INVALID_ARGUMENT,
                          "SHOAL_OPENBLAS is \"%s\", but must be on, off, 1 or 0", bad_setting);
    return SHOAL_SUCCESS;
}

static void *open_private_copy(void) {
#ifdef __GLIBC__
    static char core_type[64];
    static char *environment[] = {"OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1", NULL, NULL};
    const char *wanted_core = getenv("OPENBLAS_CORETYPE");
    if (wanted_core) {
        snprintf(core_type, sizeof core_type, "OPENBLAS_CORETYPE=%s", wanted_core);
        environment[2] = core_type;
    }
    void *c_library = dlmopen(LM_ID_NEWLM, LIBC_SO, RTLD_NOW | RTLD_LOCAL);
    if (!c_library)
        return NULL;
    Lmid_t space = LM_ID_BASE;
    char ***its_environment = dlsym(c_library, "environ");
    void *library = NULL;
    if (its_environment && dlinfo(c_library, RTLD_DI_LMID, &space) == 0) {
        *its_environment = environment;
        library = dlmopen(space, "libopenblas.so.0", RTLD_NOW | RTLD_LOCAL);
    }
    if (!library)
        dlclose(c_library);
    return library;
#else
    return NULL;
#endif
}

static bool find(void *library, void *function, const char *name) {
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address;
}

/* How many threads may be in a build at once, by its own description. */
static int most_threads_in(const char *configuration) {
    /* The first has 64-bit sizes under the same names. The second keeps its buffers under a thread key, and
     * the keys of two C libraries collide. */
    if (strstr(configuration, "USE64BITINT") || strstr(configuration, "USE_TLS"))
        return 0;
    /* A serial build may have no locks. */
    const char *limit = strstr(configuration, "MAX_THREADS=");
    if (!limit)
        return 1;
    const long buffers = 2 * strtol(limit + strlen("MAX_THREADS="), NULL, 10);
    return buffers < FEWEST_BUFFERS ? FEWEST_BUFFERS : buffers > MOST_BUFFERS ? MOST_BUFFERS : (int)buffers;
}

static void load(void) {
    void *library = is_switched_off ? NULL : open_private_copy();
    const char *(*configuration)(void) = NULL;
    int (*thread_count)(void) = NULL;
    if (library && find(library, &configuration, "openblas_get_config") &&
        find(library, &thread_count, "openblas_get_num_threads") &&
        find(library, &openblas.sgemm, "cblas_sgemm") && find(library, &openblas.dgemm, "cblas_dgemm") &&
        find(library, &openblas.cgemm, "cblas_cgemm") && find(library, &openblas.zgemm, "cblas_zgemm") &&
        find(library, &openblas.take_buffer, "blas_memory_alloc") &&
        find(library, &openblas.return_buffer, "blas_memory_free") && thread_count() == 1)
        openblas.most_threads = most_threads_in(configuration());
}

static bool has_room_for_a_buffer(void) {
    void *trial = mmap(NULL, ABOVE_ANY_BUFFER, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return trial != MAP_FAILED && munmap(trial, ABOVE_ANY_BUFFER) == 0;
}

/* OpenBLAS maps a buffer whenever all that it has are taken, keeps it, and hangs or exits if it cannot. So
 * they are mapped here, while there is a way back. The table must have room for those that running calls hold
 * meanwhile. */
static bool map_buffers(int count) {
    if (count + openblas.threads > openblas.most_threads)
        return false;
    void *taken[MOST_BUFFERS];
    int held = 0;
    while (held < count && has_room_for_a_buffer())
        taken[held++] = openblas.take_buffer(0);
    if (held > openblas.buffers)
        openblas.buffers = held;
    while (held > 0)
        openblas.return_buffer(taken[--held]);
    return openblas.buffers >= count;
}

bool shoal_openblas_enter(int threads) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    pthread_mutex_lock(&lock);
    const int total = openblas.threads + threads;
    const bool has_entered = total <= openblas.buffers || map_buffers(total);
    if (has_entered)
        openblas.threads = total;
    pthread_mutex_unlock(&lock);
    return has_entered;
}

void shoal_openblas_leave(int threads) {
    pthread_mutex_lock(&lock);
    openblas.threads -= threads;
    pthread_mutex_unlock(&lock);
}

void shoal_openblas_gemm(const openblas_product *product) {
    const openblas_product *p = product;
    if (p->precision == 's')
        openblas.sgemm(COLUMN_MAJOR, p->transa, p->transb, p->m, p->n, p->k, *(const float *)p->alpha, p->a,
                       p->lda, p->b, p->ldb, *(const float *)p->beta, p->c, p->ldc);
    else if (p->precision == 'd')
        openblas.dgemm(COLUMN_MAJOR, p->transa, p->transb, p->m, p->n, p->k, *(const double *)p->alpha, p->a,
                       p->lda, p->b, p->ldb, *(const double *)p->beta, p->c, p->ldc);
    else
        (p->precision == 'c' ? openblas.cgemm : openblas.zgemm)(COLUMN_MAJOR, p->transa, p->transb, p->m,
                                                                p->n, p->k, p->alpha, p->a, p->lda, p->b,
                                                                p->ldb, p->beta, p->c, p->ldc);
}
