/* The dense, band and line routines, as code without a precision sees them. Each is described by the file of
 * its name in this folder, which the benchmark, the suites and the stress and allocation tests all read. */
#ifndef TESTING_ROUTINES_LIST_H
#define TESTING_ROUTINES_LIST_H

#include <shoal/shoal.h>

#include <stdbool.h>

/* clang-format off */
#define EACH_ROUTINE(DO) \
    DO(gemm) DO(gemv) DO(trsv) DO(trsm) \
    DO(getrf) DO(getrs) DO(gesv) DO(geinv) \
    DO(syrk) DO(trmm) DO(geschur) \
    DO(potrf) DO(potrs) DO(posv) DO(poinv) DO(poschur) \
    DO(geqrf) DO(orgqr) DO(ormqr) DO(gels) \
    DO(gedet) DO(geinvdet) DO(gecond) DO(geqp3) DO(gelsy) \
    DO(syev) DO(sygv) DO(gesvd) DO(gepolar) \
    DO(gtsv) DO(gtsv_periodic) DO(gpsv) DO(gpsv_periodic) DO(gttrs) \
    DO(btsv) DO(btsv_periodic) DO(bttrs) DO(gbtrf) DO(gbtrs) DO(gbsv)

/* Variants that several routines have in the benchmark: three _vbatched calls, many right-hand sides, and four tall blocks. */
#define MIXES(name) \
    {name "-mix-uniform", .mix = MIX_UNIFORM}, {name "-mix-thirds", .mix = MIX_THIRDS}, \
    {name "-mix-skewed", .mix = MIX_SKEWED}
#define MANY_RIGHT_SIDES(name) name "-nrhs", .nrhs = AS_MANY_AS_ROWS, .sizes = (const int[]){5, 8, 16, 32, 48, 64, 96, 128, 0}
#define WITH_MANY_RIGHT_SIDES(name) {MANY_RIGHT_SIDES(name), .is_default = true}
#define TALL_SHAPES(name) \
    {name "-20x4", .m = 20, .n = 4}, {name "-64x10", .m = 64, .n = 10}, \
    {name "-256x32", .m = 256, .n = 32}, {name "-1024x16", .m = 1024, .n = 16}
#define SPECTRAL_SIZES (const int[]){2, 3, 4, 5, 6, 8, 10, 12, 16, 17, 20, 24, 27, 32, 33, 48, 64, 96, 128, 0}
/* clang-format on */

#define INDEX_OF(name) name##_index,
enum { EACH_ROUTINE(INDEX_OF) ROUTINE_COUNT };

/* The SIMT runner and compute-sanitizer can afford few eigenproblems above this size. */
enum { LARGEST_EMULATED_SPECTRAL = 40 };

enum { AS_MANY_AS_ROWS = -1, HALF_THE_ROWS = -2 }; /* for a variant's nrhs, and its k */

typedef enum { BATCHED, STRIDED, VBATCHED, FORM_COUNT } call_form;

typedef enum { NO_MIX, MIX_UNIFORM, MIX_THIRDS, MIX_SKEWED } size_mix;
typedef enum { COLUMN_MAJOR, ROW_MAJOR, BATCH_FASTEST } block_layout;
typedef enum { USUAL_LINES, FEW_LINES, LONG_LINES } line_lengths;

/* What shoal-bench --routine names. Every variant has alpha = 1, beta = 0, pivots and the default tolerance.
 * A triangle has its own diagonal. */
typedef struct {
    const char *name;
    int m, n, k, nrhs; /* 0 leaves n to --sizes, m and k equal to n, and one right-hand side */
    const int *sizes;  /* of the standard cases, up to a 0, where they are not the usual ones */
    int length;        /* of a band or a line of blocks, whose kl and ku, or b, are then what --sizes gives */
    int largest;       /* of the usual sizes, or 0 for all */
    shoal_trans trans; /* 0 for none */
    shoal_uplo uplo;   /* 0 for the lower triangle */
    shoal_side side;   /* 0 for the left */
    shoal_job job;     /* 0 for the vectors too */
    shoal_gtsv_method method;
    size_mix mix;
    block_layout layout;  /* which --layout sets */
    line_lengths lengths; /* of the standard cases */
    bool is_default, is_interleaved, shares_a, has_no_peer;
    bool is_periodic, is_pentadiagonal, is_general; /* a general line is not diagonally dominant */
    bool is_middle_axis;                            /* of a grid */
    bool has_dirichlet_row;                         /* which makes a band's rows uneven */
    bool has_penalty;                               /* which sends every block down the careful path */
    bool is_deficient;                              /* in rank */
    int routine;                                    /* its place in the list, which the benchmark sets */
} bench_variant;

typedef enum {
    IS_BLAS = 1 << 0,     /* its ratio has the lower threshold */
    IS_QR = 1 << 1,       /* its kernels keep larger blocks on chip, and its peers are slow */
    TAKES_LINES = 1 << 2, /* tridiagonal or pentadiagonal systems, whose storage grows as n */
    /* On a GPU its _vbatched form takes more scratch between launches, so it can run out after writing. */
    ALLOCATES_MIDWAY = 1 << 3,
    ALLOCATES_WITHOUT_PIVOTS = 1 << 4, /* so the allocation test calls it with and without */
    HAS_NO_LARGE_CASES = 1 << 5,       /* the benchmark's standard sizes stop at 375 */
    PEER_NEEDS_WORKSPACE = 1 << 6,     /* on the host */
    PEER_SPOILS_INPUTS = 1 << 7,
    WORKS_IN_PLACE = 1 << 8,          /* C may be A */
    ALWAYS_ALLOCATES_MIDWAY = 1 << 9, /* in the fixed-size forms too */
    /* It iterates for values and for vectors that are not unique. Its blocks cost more, so it gets fewer. */
    IS_SPECTRAL = 1 << 10,
    TAKES_BANDS = 1 << 11,
    TAKES_BLOCK_LINES = 1 << 12,
    /* Only Shoal can make its factors, so the description has two calls. The tests of one call's arguments
       pass it by. */
    FACTORS_FIRST = 1 << 13
} routine_trait;

/* routine.h and support/drawn_call.h define these, in one precision. */
typedef struct routine_call routine_call;
typedef struct operand_shape operand_shape;
typedef struct block_data block_data;
typedef struct block_cost block_cost;
typedef struct gpu_vendor gpu_vendor;
typedef struct group group;

enum { MAX_GPU_PEERS = 3 };

/* One way to do the same work with cuBLAS, cuSOLVER or cuSPARSE. It returns false if it fails or does not
 * apply. */
typedef struct {
    const char *name;
    bool (*run)(const routine_call *call, gpu_vendor *gpu);
} gpu_peer;

typedef struct {
    const char *name;
    const char *arguments; /* the names of its _vbatched form's, between the queue and the batch */
    /* Sets the shape of each operand that the routine has, from the call's sizes and options. */
    void (*shapes)(const routine_call *call, operand_shape *of);
    shoal_status (*enqueue)(const routine_call *call);
    /* The residual ratio of a block that has not failed. */
    double (*ratio)(const routine_call *call, const block_data *block);
    /* The benchmark's floor, and its peer on the host: OpenBLAS or LAPACKE on one block's operands. */
    block_cost (*least_cost)(const routine_call *call);
    void (*host_peer)(const routine_call *call, void *const *of);

    /* The rest may be left out. */
    unsigned traits;

    /* The stress test draws sizes and options freely, and `constrain` bends them to the routine's rules. What
     * the call reads is then random and all else NaN, and `fill` puts in harder blocks. `check` takes the
     * place of a check of the ratio. */
    void (*constrain)(routine_call *call);
    void (*fill)(group *blocks);
    void (*check)(const group *blocks, const block_data *block);
    /* Makes a random A well-conditioned, where adding to its plain diagonal would not. */
    void (*make_regular)(const routine_call *call, void *a, int ld);

    /* The benchmark's blocks are random, and `prepare` turns one into what the routine takes. */
    const bench_variant *variants; /* up to one without a name */
    void (*prepare)(const routine_call *call, void *const *of);
    bool (*after_restore)(const routine_call *call);
    gpu_peer gpu_peers[MAX_GPU_PEERS];
} routine_description;

/* Only the functions differ between precisions. */
extern const routine_description *const s_routines[], *const d_routines[], *const c_routines[],
                                                                               *const z_routines[];

static inline bool has_trait(int routine, routine_trait trait) {
    return d_routines[routine]->traits & trait;
}

#endif
