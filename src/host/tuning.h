/* The largest side of a block that goes in lanes. Above it, vectors run down the columns of one block. Any
 * values up to 64 are correct. These were measured on an AMD EPYC (Zen 4). */
#ifndef SHOAL_HOST_TUNING_H
#define SHOAL_HOST_TUNING_H

enum {
    GEMM_IN_LANES = 2,
    GEMM_IN_TURN = 32,
    GEMV_IN_LANES = 4,
    SYRK_IN_LANES = 16,
    TRSV_IN_LANES = 12,
    TRSM_IN_LANES = 16, /* and trmm */
    GETRS_IN_LANES = 16,
    LU_IN_LANES = 32, /* and gecond */
    POTRS_IN_LANES = 16,
    CHOLESKY_IN_LANES = 32,
    QR_IN_LANES = 32,
    QR_ROWS_IN_LANES = 64,
    GEQP3_ROWS_ALWAYS_IN_LANES = 24,
    GTSV_IN_LANES = 16384,
    LONGEST_LINE_IN_LANES = 16384 /* periodic, pentadiagonal or factored */
};

#endif
