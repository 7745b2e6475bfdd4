/* usage: replay_matrix_market FILE...
 * Runs the fuzz target without libFuzzer, on each file cut off at every length. */
#include "fuzz_target.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_FILE_SIZE = 16384 };

static bool replay(const char *path) {
    static uint8_t bytes[MAX_FILE_SIZE + 1];
    FILE *const file = fopen(path, "rb");
    if (!file)
        return false;
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    const bool is_whole = feof(file);
    fclose(file);
    for (size_t length = 0; is_whole && length <= size; length++)
        LLVMFuzzerTestOneInput(bytes, length);
    return is_whole;
}

int main(int argc, char **argv) {
    for (int k = 1; k < argc; k++) {
        fprintf(stderr, "%s\n", argv[k]);
        if (!replay(argv[k])) {
            fprintf(stderr, "cannot read it, or it has more than %d bytes\n", MAX_FILE_SIZE);
            return EXIT_FAILURE;
        }
    }
    return argc > 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
