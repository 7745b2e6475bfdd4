/* The function that libFuzzer calls with each input. It aborts on a finding, and otherwise returns 0. */
#ifndef TESTING_FUZZ_TARGET_H
#define TESTING_FUZZ_TARGET_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
