/* What makes one block of a _vbatched call valid. Its sizes are in the queue's memory, so the back end
 * applies these rules block by block: it leaves a bad block untouched, and reports it in the call's info or,
 * without one, at the next shoal_queue_sync. */
#ifndef SHOAL_CORE_SIZE_RULES_H
#define SHOAL_CORE_SIZE_RULES_H

#include "core/operand.h"

enum { MAX_RULES = 4 };

typedef struct {
    const char *name; /* NULL ends a list */
    extent values;
    bool may_be_zero;   /* for a size: a block still has work when it is 0 */
    bool is_shared_out; /* for a size: a GPU deals out a block's work in as many parts as the bound has */
    bool is_limited;    /* for a size: its bound is the GPU's limit, which is below the caller's */
    bool holds_band;    /* for a leading dimension: `rows` names kl, and ku follows it */
    int rows;           /* for a leading dimension: which of the sizes it must reach */
    int position;       /* among the arguments, with the queue as 1; only a routine with an info needs it */
    /* These two are left out, or a size that comes earlier in the call. */
    extent stays_within; /* for a size: one that it must not exceed */
    extent also_reaches; /* for a leading dimension: a second one that it must reach */
} size_rule;

typedef struct {
    const char *routine;
    size_rule sizes[MAX_RULES], leading[MAX_RULES];
    int *info; /* or NULL */
} size_rules;

SHOAL_SHARED_CODE bool sizes_vary(const size_rules *rules) {
    return rules->sizes[0].values.varies;
}

/* A GPU only passes the strings on; they are static, and the host reads them. */
typedef struct {
    int is_set;
    int value, lowest, highest;
    int64_t block;
    const char *routine, *argument;
    bool is_past_limit; /* `highest` is the GPU's limit */
    bool is_pivot;      /* `value` is in getrs's ipiv, at step `lowest` */
} bad_block;

/* In LAPACK's storage for the LU of a band. It stops at INT32_MAX. */
SHOAL_SHARED_CODE int band_rows(int kl, int ku) {
    const int64_t rows = 2 * (int64_t)kl + ku + 1;
    return rows < 0 ? 0 : rows < INT32_MAX ? (int)rows : INT32_MAX;
}

enum { BLOCK_IS_EMPTY = 0, BLOCK_IS_BAD = -1 };

/* Returns the block's largest size, BLOCK_IS_EMPTY if it has no work, or BLOCK_IS_BAD with the cause in *bad.
 * Where the rules have an info, this writes it for a block that no algorithm will see. A bad block then needs
 * no other report, and counts as empty. */
SHOAL_SHARED_CODE int judge_block(const size_rules *rules, int64_t block, bad_block *bad) {
    int largest = 0, bad_position = 0;
    bool is_empty = false;
    bad->argument = NULL;
    for (int i = 2 * MAX_RULES - 1; i >= 0; i--) {
        const bool is_size = i < MAX_RULES;
        const size_rule *rule = is_size ? &rules->sizes[i] : &rules->leading[i - MAX_RULES];
        if (!rule->name)
            continue;
        const int value = extent_at(rule->values, block);
        int lowest = is_size ? 0 : extent_at(rules->sizes[rule->rows].values, block);
        int highest = rule->values.bound;
        if (rule->holds_band)
            lowest = band_rows(lowest, extent_at(rules->sizes[rule->rows + 1].values, block));
        if (rule->also_reaches.varies && extent_at(rule->also_reaches, block) > lowest)
            lowest = extent_at(rule->also_reaches, block);
        if (rule->stays_within.varies && extent_at(rule->stays_within, block) < highest)
            highest = extent_at(rule->stays_within, block);
        /* The last to be recorded is the first in the call. */
        if (value < lowest || value > highest) {
            bad->is_set = 1, bad->block = block, bad->routine = rules->routine, bad->argument = rule->name;
            bad->value = value, bad->lowest = lowest, bad->highest = highest, bad->is_pivot = false;
            bad->is_past_limit = rule->is_limited && value > highest && highest == rule->values.bound;
            bad_position = rule->position;
        }
        largest = is_size && value > largest ? value : largest;
        is_empty = is_empty || (is_size && value == 0 && !rule->may_be_zero);
    }
    if (rules->info && (bad->argument || is_empty)) {
        rules->info[block] = -bad_position;
        return BLOCK_IS_EMPTY;
    }
    return bad->argument ? BLOCK_IS_BAD : is_empty ? BLOCK_IS_EMPTY : largest;
}

#endif
