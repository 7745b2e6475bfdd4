// SHOAL_TEST_MFEM_DEVICE configures mfem::Device. Its "debug" device catches any access to a stale copy.
#include "checks.hpp"

#include <cstdio>
#include <cstdlib>
#include <string>

const shoal::MfemBatchedLinAlg ours;

static const char *obstacle_to_cuda() {
#ifdef MFEM_USE_CUDA
    shoal_queue queue = nullptr;
    const shoal_status status = shoal_queue_create_cuda(&queue, 0, nullptr);
    shoal_queue_destroy(queue);
    return status == SHOAL_ERROR_NO_DEVICE ? shoal_last_error() : nullptr;
#else
    return "this MFEM was built without CUDA";
#endif
}

int main(int argc, char **argv) {
    const char *named = std::getenv("SHOAL_TEST_MFEM_DEVICE");
    const std::string name = named ? named : "cpu";
    if (name == "cuda" && obstacle_to_cuda()) {
        std::printf("mfem is skipped: %s\n", obstacle_to_cuda());
        return 77;
    }
    const mfem::Device device(name);
    return run_added_tests(argc, argv);
}
