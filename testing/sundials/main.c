#include "checks.h"

int main(int argc, char **argv) {
    int status = start_sundials();
    if (!status) {
        status = run_suite(argc, argv);
        end_sundials();
    }
    return status;
}
