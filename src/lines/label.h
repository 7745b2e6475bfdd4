/* The start of a line's factors, by which a solve knows that they are the ones that it needs. */
#ifndef SHOAL_LINES_LABEL_H
#define SHOAL_LINES_LABEL_H

#include "common/portable.h"
#include "lines/factor_layout.h"

#include <assert.h>

typedef struct {
    int kind, n, b;
    int info;
    int form; /* how the line was factored, in its family's terms */
} factor_label;

static_assert(sizeof(factor_label) <= LABEL_ENTRIES * sizeof(scalar), "the label has its room");

/* `sides` is 0 for a line of blocks. */
PORTABLE factor_label label_for(int sides, bool is_periodic, int n, int b) {
    enum { UNLIKELY_BITS = 0x5f0a1000 };
    const int precision = (int)sizeof(scalar) + IS_COMPLEX;
    const factor_label label = {UNLIKELY_BITS + (precision * 4 + sides) * 2 + is_periodic, n, b, 0, 0};
    return label;
}

/* Word by word, since a copy of bytes would not know how they are aligned. */
typedef int label_word __attribute__((may_alias));

PORTABLE void write_label(scalar *factors, factor_label label) {
    label_word *const words = (label_word *)factors;
    words[0] = label.kind, words[1] = label.n, words[2] = label.b, words[3] = label.info,
    words[4] = label.form;
}

/* Its info is `complaint` unless the factors are those that are wanted. */
PORTABLE factor_label read_label(const scalar *factors, factor_label wanted, int complaint) {
    const label_word *const words = (const label_word *)factors;
    const bool is_right = words[0] == wanted.kind && words[1] == wanted.n && words[2] == wanted.b;
    wanted.info = is_right ? words[3] : complaint, wanted.form = words[4];
    return wanted;
}

#endif
