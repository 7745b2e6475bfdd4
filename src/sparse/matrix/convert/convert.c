/* The front end of conversions. */
#include "sparse/matrix/convert/convert.h"
#include "sparse/matrix/convert/choice.h"
#include "sparse/matrix/inspection.h"

static const double usual_density = 0.25;

static bool check_block_size(const routine_call *call, const shoal_convert_options *options,
                             shoal_operator a) {
    const int side = options->block_size;
    return shoal_check_range(call, "options->block_size", side, 0, MAX_BLOCK_SIZE) &&
           (side == 0 || options->format == SHOAL_FORMAT_BSR ||
            REFUSE(call, "options->block_size is set, but options->format is not SHOAL_FORMAT_BSR")) &&
           (side == 0 || (a->rows % side == 0 && a->columns % side == 0) ||
            REFUSE(call, "options->block_size is %d, which does not divide the matrix's sizes, %d x %d", side,
                   a->rows, a->columns));
}

static bool check_options(const routine_call *call, const shoal_convert_options *options, shoal_operator a) {
    const shoal_format format = options->format;
    return shoal_check_reserved(call, "options", options->reserved) &&
           shoal_check_range(call, "options->format", format, SHOAL_FORMAT_AUTO, SHOAL_FORMAT_DENSE) &&
           shoal_check_range(call, "options->storage", options->storage, SHOAL_STORE_FULL,
                             SHOAL_STORE_BFLOAT16) &&
           (!options->storage || format == SHOAL_FORMAT_AUTO || format == SHOAL_FORMAT_BSR ||
            format == SHOAL_FORMAT_SPLIT ||
            REFUSE(call,
                   "options->storage is set, but only BSR and SPLIT keep their values in fewer bits")) &&
           (!options->trans || shoal_check_trans(call, "options->trans", options->trans)) &&
           check_block_size(call, options, a) &&
           ((options->density >= 0 && options->density <= 1) ||
            REFUSE(call, "options->density is %g, but must be from 0 to 1", options->density)) &&
           (options->max_fill == 0 || options->max_fill >= 1 ||
            REFUSE(call, "options->max_fill is %g, but must be 0 or at least 1", options->max_fill));
}

static void lay_out(const conversion *job) {
    switch (job->options.format) {
    case SHOAL_FORMAT_COO:
        shoal_make_coo(job, &job->entries);
        break;
    case SHOAL_FORMAT_ELL:
        shoal_make_ell(job);
        break;
    case SHOAL_FORMAT_SELLP:
        shoal_make_sellp(job);
        break;
    case SHOAL_FORMAT_HYBRID:
        shoal_make_hybrid(job);
        break;
    case SHOAL_FORMAT_DIA:
        shoal_make_dia(job);
        break;
    case SHOAL_FORMAT_BSR:
        (job->options.storage ? shoal_make_short_bsr : shoal_make_bsr)(job);
        break;
    case SHOAL_FORMAT_SPLIT:
        shoal_make_split(job);
        break;
    case SHOAL_FORMAT_DENSE:
        shoal_make_dense(job);
        break;
    default:
        shoal_make_csr(job, &job->entries);
    }
}

/* Solvers, preconditioners and transposes read a padded matrix's entries from its source. That will not do
 * if it is a dense array, whose zeros may change, or the transpose of a square matrix. */
static bool needs_plain_source(const conversion *job) {
    const sparse_matrix *made = job->made;
    const shoal_format format = job->options.format;
    const bool is_padded =
        job->options.storage || !(format == SHOAL_FORMAT_CSR || format == SHOAL_FORMAT_COO ||
                                  format == SHOAL_FORMAT_BSR || format == SHOAL_FORMAT_DENSE);
    return is_padded &&
           (made->source->compressed.dense_ld ||
            ((made->transposes_source || made->conjugates_source) && made->base.rows == made->base.columns));
}

/* Settles the options. If those need a plain source, it makes that instead, and says so. */
static shoal_status convert(const routine_call *call, shoal_operator a, shoal_convert_options *options,
                            shoal_operator *converted, bool *is_only_source) {
    const shoal_trans trans = options->trans ? options->trans : SHOAL_NO_TRANS;
    conversion job = {.options = *options};
    builder build = {call, .status = shoal_new_matrix(call, a->precision, output_length(a, trans),
                                                      input_length(a, trans), &job.made)};
    if (build.status)
        return build.status;
    sparse_matrix *given = (sparse_matrix *)a, *source = whole_of(given), *made = job.made;
    made->source = (sparse_matrix *)shoal_hold_operator(&source->base);
    made->transposes_source = (trans != SHOAL_NO_TRANS) != (source != given && given->transposes_source);
    made->conjugates_source = (trans == SHOAL_CONJ_TRANS) != (source != given && given->conjugates_source);
    job.build = &build;
    job.entries = shoal_list_entries(&build, source, made->transposes_source, MERGES_DUPLICATES);
    job.source_values = source->compressed.values;
    shoal_choose_format(&job);
    *options = job.options;
    *is_only_source = needs_plain_source(&job);
    if (*is_only_source)
        job.options = (shoal_convert_options){SHOAL_FORMAT_CSR, .block_size = 1};
    made->format = job.options.format, made->block_size = job.options.block_size;
    made->entries = job.entries.count;
    made->base.is_rounded = job.options.storage != SHOAL_STORE_FULL;
    lay_out(&job);
    return shoal_deliver_matrix(&build, made, converted);
}

shoal_status shoal_matrix_convert(shoal_queue queue, shoal_operator a, const shoal_convert_options *options,
                                  shoal_operator *converted) {
    const routine_call *call = THIS_CALL(queue);
    shoal_convert_options own = options ? *options : (shoal_convert_options){.format = SHOAL_FORMAT_AUTO};
    if (!shoal_check_new_operator(call, "converted", converted) ||
        !shoal_check_operator(call, "a", a, ANY_PRECISION) || !shoal_check_is_matrix(call, a) ||
        !check_options(call, &own, a))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    own.density = own.density > 0 ? own.density : usual_density;
    if (own.storage == SHOAL_STORE_FLOAT && real_bytes_of(a) == sizeof(float))
        own.storage = SHOAL_STORE_FULL;
    bool is_only_source = false;
    shoal_status status = convert(call, a, &own, converted, &is_only_source);
    if (status || !is_only_source)
        return status;
    shoal_operator source = *converted;
    *converted = NULL;
    own.trans = SHOAL_NO_TRANS;
    status = convert(call, source, &own, converted, &is_only_source);
    return first_failure(status, shoal_let_go(call, source));
}

shoal_status shoal_make_transposed(const routine_call *call, sparse_matrix *a, shoal_operator *transposed) {
    sparse_matrix *whole = whole_of(a), *made = NULL;
    builder build = {
        call, .status = shoal_new_matrix(call, a->base.precision, a->base.columns, a->base.rows, &made)};
    if (build.status)
        return build.status;
    const entry_list entries =
        shoal_list_entries(&build, whole, whole == a || !a->transposes_source, KEEPS_DUPLICATES);
    made->compressed = (sparse_view){.rows = entries.rows,
                                     .columns = entries.columns,
                                     .block_size = 1,
                                     .row_start = shoal_keep_array(&build, entries.start),
                                     .column = shoal_keep_array(&build, entries.column),
                                     .values = whole->compressed.values,
                                     .origin = shoal_keep_array(&build, entries.origin)};
    shoal_inspect_pattern(&build, &made->compressed, 1);
    return shoal_deliver_matrix(&build, made, transposed);
}
