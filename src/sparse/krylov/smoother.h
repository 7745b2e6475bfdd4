/* What smoothers share between their untyped and typed files. */
#ifndef SHOAL_SPARSE_KRYLOV_SMOOTHER_H
#define SHOAL_SPARSE_KRYLOV_SMOOTHER_H

#include "sparse/operator.h"

/* A little above the largest eigenvalue of M A. */
typedef shoal_status spectrum_estimator(const routine_call *call, shoal_operator a, shoal_operator m,
                                        double *highest);
spectrum_estimator shoal_sestimate_highest, shoal_destimate_highest, shoal_cestimate_highest,
    shoal_zestimate_highest;

/* The spectral radius of I - S A, by about that many sweeps of the smoother S. */
typedef shoal_status amplification_estimator(const routine_call *call, shoal_operator a,
                                             shoal_operator smoother, int sweeps, double *growth);
amplification_estimator shoal_sestimate_amplification, shoal_destimate_amplification,
    shoal_cestimate_amplification, shoal_zestimate_amplification;

shoal_status shoal_smooth_guess(const routine_call *call, sparse_precision precision, shoal_operator smoother,
                                const void *b, void *x);

#endif
