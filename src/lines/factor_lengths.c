/* How much memory a line's factors take. */
#include "core/check_value.h"
#include "lines/factor_layout.h"

#include <shoal/blocklines.h>
#include <shoal/lines.h>

static shoal_status line_length(const routine_call *call, int n, int width, int64_t *length) {
    if (!(shoal_check_range(call, "n", n, 0, LONGEST_LINE) && shoal_check_not_null(call, "length", length)))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    *length = line_factor_entries(n, width);
    return SHOAL_SUCCESS;
}

shoal_status shoal_gttrf_length(int n, int64_t *length) {
    return line_length(THIS_CALL(NULL), n, line_width(1, false), length);
}

shoal_status shoal_gttrf_periodic_length(int n, int64_t *length) {
    return line_length(THIS_CALL(NULL), n, line_width(1, true), length);
}

shoal_status shoal_gptrf_length(int n, int64_t *length) {
    return line_length(THIS_CALL(NULL), n, line_width(2, false), length);
}

shoal_status shoal_gptrf_periodic_length(int n, int64_t *length) {
    return line_length(THIS_CALL(NULL), n, line_width(2, true), length);
}

static shoal_status block_length(const routine_call *call, int rows, int b, bool is_periodic,
                                 int64_t *length) {
    if (!(shoal_check_range(call, "b", b, 0, LARGEST_LINE_BLOCK) &&
          shoal_check_range(call, "rows", rows, 0, LONGEST_LINE / (b ? b : 1)) &&
          shoal_check_not_null(call, "length", length)))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    *length = block_factor_entries(rows, b, is_periodic);
    return SHOAL_SUCCESS;
}

shoal_status shoal_bttrf_length(int rows, int b, int64_t *length) {
    return block_length(THIS_CALL(NULL), rows, b, false, length);
}

shoal_status shoal_bttrf_periodic_length(int rows, int b, int64_t *length) {
    return block_length(THIS_CALL(NULL), rows, b, true, length);
}
