// Robertson's stiff reactions in many cells on a GPU, with CVODE, Shoal's solver and a Jacobian of their own.
#include <cvode/cvode.h>
#include <nvector/nvector_cuda.h>
#include <shoal_sundials.h>

#include <cstdio>

#if SUNDIALS_VERSION_MAJOR < 7
#define SUN_COMM_NULL nullptr
#endif

constexpr int species = 3, cells = 1000, threads = 128, ctas = (cells + threads - 1) / threads;
constexpr sunrealtype k1 = 0.04, k2 = 3e7, k3 = 1e4;

__global__ void reactions_kernel(const sunrealtype *y, sunrealtype *ydot) {
    const int cell = blockIdx.x * threads + threadIdx.x;
    if (cell >= cells)
        return;
    y += cell * species;
    ydot += cell * species;
    ydot[0] = k3 * y[1] * y[2] - k1 * y[0];
    ydot[2] = k2 * y[1] * y[1];
    ydot[1] = -ydot[0] - ydot[2];
}

__global__ void jacobian_kernel(const sunrealtype *y, sunrealtype *blocks) {
    const int cell = blockIdx.x * threads + threadIdx.x;
    if (cell >= cells)
        return;
    y += cell * species;
    const sunrealtype columns[species][species] = {
        {-k1, k1, 0}, {k3 * y[2], -k3 * y[2] - 2 * k2 * y[1], 2 * k2 * y[1]}, {k3 * y[1], -k3 * y[1], 0}};
    for (int j = 0; j < species; j++)
        for (int i = 0; i < species; i++)
            blocks[(cell * species + j) * species + i] = columns[j][i];
}

// The vectors are on the default stream, so these kernels are too.
static int reactions(sunrealtype, N_Vector y, N_Vector ydot, void *) {
    reactions_kernel<<<ctas, threads>>>(N_VGetDeviceArrayPointer(y), N_VGetDeviceArrayPointer(ydot));
    return cudaGetLastError() ? -1 : 0;
}

static int jacobian(sunrealtype, N_Vector y, N_Vector, SUNMatrix matrix, void *, N_Vector, N_Vector,
                    N_Vector) {
    jacobian_kernel<<<ctas, threads>>>(N_VGetDeviceArrayPointer(y),
                                       shoal_sundials_get_blocks(matrix).entries);
    return cudaGetLastError() ? -1 : 0;
}

int main() {
    int gpus = 0;
    SUNContext context = nullptr;
    if (cudaGetDeviceCount(&gpus) || !gpus || SUNContext_Create(SUN_COMM_NULL, &context)) {
        std::fprintf(stderr, "There is no GPU, or SUNDIALS could not start.\n");
        return 1;
    }
    N_Vector state = N_VNew_Cuda(cells * species, context);
    sunrealtype *y = N_VGetHostArrayPointer_Cuda(state), reached = 0;
    for (int i = 0; i < cells * species; i++)
        y[i] = i % species == 0;
    N_VCopyToDevice_Cuda(state);

    SUNMatrix matrix = shoal_sundials_create_matrix(state, species);
    SUNLinearSolver solver = matrix ? shoal_sundials_create_solver(matrix) : nullptr;
    void *cvode = CVodeCreate(CV_BDF, context);
    long steps = 0;
    const bool failed = !solver || CVodeInit(cvode, reactions, 0, state) ||
                        CVodeSStolerances(cvode, 1e-5, 1e-9) || CVodeSetLinearSolver(cvode, solver, matrix) ||
                        CVodeSetJacFn(cvode, jacobian) || CVode(cvode, 400, state, &reached, CV_NORMAL) ||
                        CVodeGetNumSteps(cvode, &steps);
    N_VCopyFromDevice_Cuda(state);
    if (failed) // CVODE has printed its side of it.
        std::fprintf(stderr, "%s\n", shoal_sundials_last_error());
    else
        std::printf("%d cells took %ld steps to t = %g, where y = %.4f %.3e %.4f\n", cells, steps, reached,
                    y[0], y[1], y[2]);

    CVodeFree(&cvode);
    SUNLinSolFree(solver);
    SUNMatDestroy(matrix);
    N_VDestroy(state);
    SUNContext_Free(&context);
    return failed;
}
