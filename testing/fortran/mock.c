/* The C side of check_against_headers. mirror.awk writes the included file. */
#define SHOAL_NO_INPUT_MACROS
#include <shoal/shoal.h>

#include <complex.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef void *address;

typedef struct {
    const char *expression;
    int64_t value;
} fact;

void report(int index, int64_t value);

static void expect(bool is_equal, const char *what) {
    if (!is_equal) {
        fprintf(stderr, "Fortran and C disagree on %s\n", what);
        exit(EXIT_FAILURE);
    }
}

#include "mock.inc"

void report(int index, int64_t value) {
    expect(facts[index].value == value, facts[index].expression);
}
