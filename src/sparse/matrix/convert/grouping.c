#include "sparse/matrix/convert/grouping.h"
#include "sparse/matrix/convert/grouping_steps.h"

#include <inttypes.h>

static int *build_unset(builder *build, int64_t count) {
    return shoal_build_array(build, count, sizeof(int));
}

void shoal_check_triplets(builder *build, const pair_list *triplets) {
    const triplet_check check = {*triplets, shoal_build_ints(build, 1, 0)};
    int from_end = 0, row = 0, column = 0;
    BUILD(build, check_triplet, triplets->count, &check);
    BUILD(build, shoal_transfer, &from_end, check.bad_from_end, sizeof from_end);
    if (!from_end)
        return;
    const int index = triplets->count - from_end, base = triplets->base;
    BUILD(build, shoal_transfer, &row, triplets->row + index, sizeof row);
    BUILD(build, shoal_transfer, &column, triplets->column + index, sizeof column);
    const bool is_row = !is_index(row, base, triplets->rows);
    BUILD(build, shoal_fail, SHOAL_ERROR_INVALID_ARGUMENT, "%s[%d] is %d, but must be from %d to %d",
          is_row ? "row" : "column", index, is_row ? row : column, base,
          (is_row ? triplets->rows : triplets->columns) - 1 + base);
}

static void sort_pairs(builder *build, sorting *sort) {
    const int rows = sort->pairs.rows, count = sort->pairs.count;
    int found[2] = {0};
    sort->start = shoal_build_ints(build, (int64_t)rows + 1, 0);
    sort->findings = shoal_build_ints(build, 2, 0);
    BUILD(build, count_pair, count, sort);
    BUILD(build, shoal_transfer, found, sort->findings, sizeof found);
    shoal_add_up(build, sort->start, rows);
    const bool is_unsorted = found[0];
    sort->keys = shoal_build_array(build, count, sizeof(uint64_t));
    sort->merged = is_unsorted ? shoal_build_array(build, count, sizeof(uint64_t)) : NULL;
    sort->dealt = is_unsorted ? shoal_build_ints(build, rows, 0) : NULL;
    BUILD(build, deal_pair, count, sort);
    for (sort->sorted_run = 1; is_unsorted && sort->sorted_run < found[1]; sort->sorted_run *= 2) {
        BUILD(build, merge_key, count, sort);
        uint64_t *spare = sort->keys;
        sort->keys = sort->merged, sort->merged = spare;
    }
    shoal_drop_array(build, sort->merged);
    shoal_drop_array(build, sort->dealt);
    shoal_drop_array(build, sort->findings);
}

entry_list shoal_group_pairs(builder *build, const pair_list *pairs, grouping how) {
    sorting sort = {.pairs = *pairs, .keeps_duplicates = how == KEEPS_DUPLICATES};
    sort_pairs(build, &sort);
    sort.before = build_unset(build, pairs->count + 1);
    BUILD(build, mark_entry, pairs->count, &sort);
    const int count = (int)shoal_add_up(build, sort.before, pairs->count);
    entry_list *entries = &sort.entries;
    *entries = (entry_list){pairs->rows, pairs->columns, count, .start = sort.start};
    entries->row = build_unset(build, count);
    entries->column = build_unset(build, count);
    if (how == NUMBERS_PAIRS) {
        entries->entry_of_pair = build_unset(build, pairs->count);
    } else {
        entries->origin = build_unset(build, count);
        entries->next_duplicate = count < pairs->count ? build_unset(build, pairs->count) : NULL;
    }
    BUILD(build, write_entry, pairs->count, &sort);
    BUILD(build, look_up, (int64_t)pairs->rows + 1, &(const looking_up){sort.start, sort.before, sort.start});
    shoal_drop_array(build, sort.before);
    shoal_drop_array(build, sort.keys);
    return *entries;
}

entry_list shoal_list_entries(builder *build, const sparse_matrix *a, bool transposes, grouping how) {
    const sparse_view *matrix = &a->compressed;
    shoal_operator own = (shoal_operator)a;
    int64_t count = values_in(matrix);
    const int64_t spanned = matrix->dense_ld ? (int64_t)matrix->dense_ld * matrix->columns : count;
    if (spanned > MOST_INDEXED)
        BUILD(build, shoal_fail, SHOAL_ERROR_NOT_SUPPORTED,
              "the matrix has %" PRId64 " values, but at most %d can be converted or transposed", spanned,
              MOST_INDEXED);
    listing list = {*matrix, (int)real_bytes_of(own),
                    .parts = (int)(element_bytes_of(own) / real_bytes_of(own))};
    if (matrix->dense_ld) {
        list.before = build_unset(build, count + 1);
        BUILD(build, list_dense, count, &list);
        count = shoal_add_up(build, list.before, count);
        list.origin = build_unset(build, count);
    }
    list.row = build_unset(build, count);
    list.column = build_unset(build, count);
    BUILD(build, (matrix->dense_ld ? list_dense : list_compressed), values_in(matrix), &list);
    shoal_drop_array(build, list.before);
    const pair_list pairs = {.rows = transposes ? own->columns : own->rows,
                             .columns = transposes ? own->rows : own->columns,
                             .count = build->status ? 0 : (int)count,
                             .row = transposes ? list.column : list.row,
                             .column = transposes ? list.row : list.column,
                             .origin = list.origin};
    const entry_list entries = shoal_group_pairs(build, &pairs, how);
    shoal_drop_array(build, list.row);
    shoal_drop_array(build, list.column);
    shoal_drop_array(build, list.origin);
    return entries;
}

entry_list shoal_choose_entries(builder *build, const entry_list *entries, int *is_chosen) {
    entry_list chosen = *entries;
    chosen.count = (int)shoal_add_up(build, is_chosen, entries->count);
    chosen.start = build_unset(build, (int64_t)entries->rows + 1);
    chosen.row = build_unset(build, chosen.count);
    chosen.column = build_unset(build, chosen.count);
    chosen.origin = build_unset(build, chosen.count);
    BUILD(build, copy_chosen, entries->count, &(const choosing){*entries, chosen, is_chosen});
    BUILD(build, look_up, (int64_t)entries->rows + 1,
          &(const looking_up){chosen.start, is_chosen, entries->start});
    return chosen;
}

void shoal_drop_entries(builder *build, const entry_list *entries) {
    int *const arrays[] = {entries->start,          entries->row,          entries->column, entries->origin,
                           entries->next_duplicate, entries->entry_of_pair};
    for (size_t i = 0; i < sizeof arrays / sizeof arrays[0]; i++)
        shoal_drop_array(build, arrays[i]);
}
