/* The patterns on which the formats are timed: generated ones, and those of Matrix Market files. */
#ifndef BENCH_SPARSE_PATTERNS_H
#define BENCH_SPARSE_PATTERNS_H

#include "matrix/sparse_matrix.h"

typedef enum { GENERAL_PATTERN, HIDDEN_BLOCKS, PLAIN_BLOCKS, PATTERN_KINDS } pattern_kind;

typedef struct named_pattern {
    const char *name; /* a file's path if there is no `make` */
    /* Returns false if memory runs out. The values are not set. */
    bool (*make)(int rows, sparse_matrix *pattern);
    double share; /* of --unknowns, that it has rows of blocks */
    int block_size;
    pattern_kind kind;
} named_pattern;

enum { GENERATED_PATTERNS = 14 };

extern const named_pattern generated_patterns[GENERATED_PATTERNS];

/* A path's last part, up to its first dot or comma. */
int short_name_of(const named_pattern *pattern, const char **start);

#endif
