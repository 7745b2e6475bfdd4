// Planted faults for check_nan_tests, which is the only use of these kernels.

extern "C" __global__ void magnitude_from_zero(const float *x, int *is_number) {
    *is_number = fabsf(x[0]) + fabsf(x[1]) >= 0;
}

extern "C" __global__ void square_from_zero(const float *x, int *is_number) {
    *is_number = x[0] * x[0] >= 0;
}

extern "C" __global__ void above_minus_one(const float *x, int *is_number) {
    *is_number = fabsf(x[0]) > -1;
}

// This one is sound.
extern "C" __global__ void above_zero(const float *x, int *is_positive) {
    *is_positive = fabsf(x[0]) > 0;
}
