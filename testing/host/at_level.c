/* usage: at_level LEVEL PROGRAM [ARGUMENT]...
 * Runs a test with SHOAL_HOST_SIMD=LEVEL. Where the processor lacks that level, the library would quietly
 * take a lower one, so this reports a skip instead. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_USAGE = 2, EXIT_SKIPPED = 77 };

static bool processor_has(const char *level) {
#ifdef __x86_64__
    if (strcmp(level, "avx2") == 0)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (strcmp(level, "avx512") == 0)
        return __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
#endif
    return strcmp(level, "baseline") == 0;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: at_level LEVEL PROGRAM [ARGUMENT]...\n", stderr);
        return EXIT_USAGE;
    }
    if (!processor_has(argv[1])) {
        printf("%s is skipped: the processor lacks %s\n", argv[2], argv[1]);
        return EXIT_SKIPPED;
    }
    setenv("SHOAL_HOST_SIMD", argv[1], 1);
    execv(argv[2], argv + 2);
    perror(argv[2]);
    return EXIT_FAILURE;
}
