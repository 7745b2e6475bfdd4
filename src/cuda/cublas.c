#include "cuda/cublas.h"

#include "cuda/context.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The few entry points that Shoal uses, declared here so that the build needs no cuBLAS. All precisions pass
 * their scalars by address, so one type serves for the four. Each returns 0 on success. */
typedef int (*gemm_by_pointers)(void *handle, int transa, int transb, int m, int n, int k, const void *alpha,
                                const void *a, int lda, const void *b, int ldb, const void *beta,
                                const void *c, int ldc, int batch);
typedef int (*gemm_by_strides)(void *handle, int transa, int transb, int m, int n, int k, const void *alpha,
                               const void *a, int lda, long long stridea, const void *b, int ldb,
                               long long strideb, const void *beta, const void *c, int ldc, long long stridec,
                               int batch);

static const char precisions[] = "sdcz";

static struct {
    bool is_loaded;
    int (*create)(void **handle);
    int (*set_stream)(void *handle, void *stream);
    gemm_by_pointers by_pointers[sizeof precisions - 1];
    gemm_by_strides by_strides[sizeof precisions - 1];
} cublas;

/* `format` may take the precision's capital letter. */
static bool find(void *library, void *function, const char *format, int precision) {
    char name[64];
    snprintf(name, sizeof name, format, "SDCZ"[precision]);
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address;
}

static void load(void) {
    char name[32];
    snprintf(name, sizeof name, "libcublas.so.%d", CUDART_VERSION / 1000);
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    bool is_whole = library && find(library, &cublas.create, "cublasCreate_v2", 0) &&
                    find(library, &cublas.set_stream, "cublasSetStream_v2", 0);
    for (int p = 0; is_whole && precisions[p]; p++)
        is_whole = find(library, &cublas.by_pointers[p], "cublas%cgemmBatched", p) &&
                   find(library, &cublas.by_strides[p], "cublas%cgemmStridedBatched", p);
    cublas.is_loaded = is_whole;
}

static cublas_handle *new_handle(void) {
    cublas_handle *made = malloc(sizeof *made);
    if (made && cublas.create(&made->handle) == 0)
        return made;
    free(made);
    return NULL;
}

static cublas_handle *open_handle(shoal_queue queue) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const char *setting = getenv("SHOAL_CUBLAS");
    cublas_handle *own = NULL;
    if ((setting && strcmp(setting, "off") == 0) || pthread_once(&once, load) != 0 || !cublas.is_loaded ||
        shoal_take_idle_cublas(queue, &own))
        return NULL;
    return own ? own : new_handle();
}

static bool is_switched_on(const char *variable) {
    const char *setting = getenv(variable);
    return setting && strcmp(setting, "0") != 0;
}

/* These variables override a handle's math mode. */
static bool would_change_arithmetic(bool is_single) {
    return is_single
               ? is_switched_on("NVIDIA_TF32_OVERRIDE") || is_switched_on("CUBLAS_EMULATE_SINGLE_PRECISION")
               : is_switched_on("CUBLAS_EMULATE_DOUBLE_PRECISION");
}

bool shoal_cublas_is_usable(const routine_call *call, bool is_single) {
    cuda_state *cuda = &call->queue->cuda;
    if ((cuda->has_tried_cublas && !cuda->cublas) || would_change_arithmetic(is_single))
        return false;
    const device_visit visit = shoal_enter_to_block(call);
    if (!visit.error && !cuda->has_tried_cublas) {
        cuda->cublas = open_handle(call->queue);
        cuda->has_tried_cublas = true;
    }
    /* A real fault shows again in the launch that follows. */
    return shoal_leave_quietly(visit) && cuda->cublas;
}

shoal_status shoal_cublas_gemm(const routine_call *call, const cublas_product *product) {
    const cublas_product *p = product;
    const ptrdiff_t precision = strchr(precisions, p->precision) - precisions;
    const int transa = (int)p->transa - SHOAL_NO_TRANS, transb = (int)p->transb - SHOAL_NO_TRANS;
    /* cuBLAS reads a double complex scalar as one aligned word. */
    _Alignas(16) const any_scalar alpha = p->alpha, beta = p->beta;
    void *handle = call->queue->cuda.cublas->handle;
    const device_visit visit = shoal_enter_device(call);
    int failure = visit.error ? 0 : cublas.set_stream(handle, call->queue->stream);
    if (!visit.error && !failure && p->c.starts.is_pointer_array)
        failure = cublas.by_pointers[precision](
            handle, transa, transb, p->m, p->n, p->k, &alpha, p->a.starts.base, p->a.ld.bound,
            p->b.starts.base, p->b.ld.bound, &beta, p->c.starts.base, p->c.ld.bound, p->batch);
    else if (!visit.error && !failure)
        failure = cublas.by_strides[precision](handle, transa, transb, p->m, p->n, p->k, &alpha,
                                               p->a.starts.base, p->a.ld.bound, p->a.starts.stride,
                                               p->b.starts.base, p->b.ld.bound, p->b.starts.stride, &beta,
                                               p->c.starts.base, p->c.ld.bound, p->c.starts.stride, p->batch);
    const shoal_status status = shoal_leave_device(call, visit);
    return failure ? shoal_fail(call, SHOAL_ERROR_DEVICE,
                                "cuBLAS failed with status %d; SHOAL_CUBLAS=off avoids it", failure)
                   : status;
}

void shoal_cublas_close(const routine_call *call) {
    if (call->queue->cuda.cublas)
        shoal_leave_idle_cublas(call->queue, call->queue->cuda.cublas);
}
