/* The careful path of gels, on the host or in a kernel.
 *
 * It factors the block at least twice in a workspace. With rows and columns balanced, the factors tell
 * whether it has full rank. The rows' scales are weights in the problem, so the factors that solve it keep
 * them. They pivot on the largest entry, which leaves each row an error of its own size. A is only read. */
#ifndef SHOAL_GEQRF_GELS_CAREFUL_H
#define SHOAL_GEQRF_GELS_CAREFUL_H

#include "common/careful.h"

enum { REAL_DIGITS = IS_SINGLE ? FLT_MANT_DIG : DBL_MANT_DIG };

/* F is `tall`, or its conjugate where that is the transpose of a wide A. The problem is to minimise |F x -
 * b|, or else to find the shortest x with F^H x = b. */
typedef struct {
    matrix_view tall, b;
    int *info;      /* or NULL */
    int first_zero; /* on the diagonal of geqrf's R, or 0 */
    bool is_wide, is_overdetermined;
} doubted_fit;

/* An odd one lets threads take a column each without bank conflicts. Tiny blocks have no room to spare. */
PORTABLE_SIZE careful_gels_ld(int rows) {
    return (size_t)(rows > 16 ? rows | 1 : rows);
}

PORTABLE_SIZE careful_gels_bytes(int rows, int columns) {
    const size_t entries = (careful_gels_ld(rows) + 2) * (size_t)columns + (size_t)rows;
    return (sizeof(scalar) * entries + balance_bytes(rows, columns) + 15) / 16 * 16;
}

/* The reflectors are Hermitian, with a real tau. */
typedef struct {
    matrix_view factors;
    scalar *tau, *short_vector, *long_vector;
    block_balance balance;
    int *row_at, *column_at;
} pivoted_qr;

/* How a team shares out what is left at step k. */
typedef struct {
    block_team across, down;
} team_grid;

/* A sum over a warp costs as much as four rows, so short columns on chip get a thread each. */
PORTABLE team_grid grid_for(block_team team, matrix_view a, int k) {
    const bool are_short = is_on_chip(a.data) && (a.rows - k) / 4 * across_columns(team).size < a.columns - k;
    const team_grid by_warps = {across_columns(team), across_rows(team)}, by_threads = {team, {0, 1}};
    return are_short ? by_threads : by_warps;
}

/* The sum is compensated, or in a long column its error would hide a dependence. */
PORTABLE void reflect_by_team(block_team team, const pivoted_qr *qr, int k, scalar *x) {
    scalar dot = scalar_of(0, 0), lost = dot;
    FOR_OWN (team, i, k, qr->factors.rows) {
        const scalar term = (i == k ? x[i] : conjugate_if(true, *entry(qr->factors, i, k)) * x[i]) + lost,
                     sum = dot + term;
        lost = term + -(sum + -dot), dot = sum;
    }
    const real re = (real)team_sum(team, real_part(dot)),
               im = IS_COMPLEX ? (real)team_sum(team, imaginary_part(dot)) : 0;
    const scalar weight = scalar_of(re, im) * -real_part(qr->tau[k]);
    FOR_OWN (team, i, k, qr->factors.rows)
        x[i] = x[i] + (i == k ? weight : *entry(qr->factors, i, k) * weight);
}

/* The long vector becomes Q, or Q^H, times itself. */
PORTABLE void apply_pivoted_q(block_team team, const pivoted_qr *qr, bool is_adjoint) {
    FOR_ALL (done, 0, qr->factors.columns) {
        team_sync(team);
        reflect_by_team(team, qr, is_adjoint ? done : qr->factors.columns - 1 - done, qr->long_vector);
    }
    team_sync(team);
}

/* The long vector holds the conjugate of y, and becomes the shortest x with (Q R)^H x = y. */
PORTABLE void solve_for_least_norm(block_team team, const pivoted_qr *qr) {
    scalar *x = qr->long_vector;
    substitute_by_team(team, transposed(qr->factors), qr->factors.columns, true, false, x);
    FOR_OWN (team, i, 0, qr->factors.rows)
        x[i] = i < qr->factors.columns ? conjugate_if(true, x[i]) : scalar_of(0, 0);
    apply_pivoted_q(team, qr, false);
}

/* Whether an entry that is left at step k is only the rounding error of both its row and its column. Where
 * heavy rows repeat each other, such errors would outweigh the light rows. */
PORTABLE bool is_noise(matrix_view tall, const pivoted_qr *qr, int k, int row, int column) {
    const real size = larger_part(*entry(qr->factors, row, column)),
               noise = 4 * (real)REAL_EPSILON * sqrt((real)tall.columns);
    bool in_column = false, in_row = false;
    FOR_ALL (i, 0, k)
        in_column |= size <= noise * larger_part(*entry(qr->factors, i, column));
    FOR_ALL (j, 0, in_column ? tall.columns : 0)
        in_row |= size <= noise * larger_part(balanced_entry(tall, &qr->balance, qr->row_at[row], j));
    return in_row;
}

/* Brings the largest entry that is left to (k, k). Returns false if it is zero. */
PORTABLE bool bring_up_pivot(block_team team, matrix_view tall, const pivoted_qr *qr, int k,
                             bool drops_noise) {
    const matrix_view a = qr->factors;
    const team_grid grid = grid_for(team, a, k);
    team_bid column, row;
    for (;;) {
        team_sync(team);
        column = row = bid_of(0, k);
        FOR_OWN (grid.across, j, k, a.columns)
            FOR_OWN (grid.down, i, k, a.rows)
                column = better_bid(bid_of(larger_part(*entry(a, i, j)), j), column);
        column = team_best(team, column);
        FOR_OWN (team, i, k, a.rows)
            row = better_bid(bid_of(larger_part(*entry(a, i, column.index)), i), row);
        row = team_best(team, row);
        const bool drops = drops_noise && row.value > 0 && is_noise(tall, qr, k, row.index, column.index);
        team_sync(team);
        if (!drops)
            break;
        FOR_OWN (team, j, k, a.columns)
            if (is_noise(tall, qr, k, row.index, j))
                *entry(a, row.index, j) = scalar_of(0, 0);
    }
    swap_rows_by_team(team, a, k, row.index);
    team_sync(team);
    swap_rows_by_team(team, transposed(a), k, column.index);
    if (team.rank == 0) {
        swap_numbers(qr->row_at, k, row.index);
        swap_numbers(qr->column_at, k, column.index);
    }
    team_sync(team);
    return row.value > 0;
}

/* Factors F at the balance's scales. Returns false if it meets a zero pivot, which it replaces by a rounding
 * error. */
PORTABLE bool factor_pivoted(block_team team, const doubted_fit *fit, const pivoted_qr *qr,
                             bool drops_noise) {
    const matrix_view a = qr->factors;
    team_sync(team);
    FOR_OWN (team, i, 0, a.rows) {
        FOR_ALL (j, 0, a.columns)
            *entry(a, i, j) = conjugate_if(fit->is_wide, balanced_entry(fit->tall, &qr->balance, i, j));
        qr->row_at[i] = i;
        if (i < a.columns)
            qr->column_at[i] = i;
    }
    bool is_regular = true;
    FOR_ALL (k, 0, a.columns) {
        scalar *x = entry(a, 0, k);
        const bool has_pivot = bring_up_pivot(team, fit->tall, qr, k, drops_noise);
        const scalar pivot = has_pivot ? x[k] : scalar_of(REAL_EPSILON, 0);
        is_regular &= has_pivot;
        /* Relative to the pivot, no square is out of range. */
        double square = 0;
        team_sync(team);
        FOR_OWN (team, i, k + 1, a.rows) {
            x[i] = divided(x[i], pivot);
            square += squared_size(x[i]);
        }
        const real norm = (real)sqrt(1 + team_sum(team, square));
        FOR_OWN (team, i, k + 1, a.rows)
            x[i] = x[i] * (1 / (1 + norm));
        if (team.rank == 0)
            x[k] = pivot * -norm, qr->tau[k] = scalar_of((1 + norm) / norm, 0);
        team_sync(team);
        const team_grid grid = grid_for(team, a, k);
        FOR_OWN (grid.across, j, k + 1, a.columns)
            reflect_by_team(grid.down, qr, k, entry(a, 0, j));
    }
    team_sync(team);
    return is_regular;
}

/* The short vector becomes the v of seek_null_vector, and the long one the shortest w with (Q R)^H w = v. */
PORTABLE void seek_dependence(block_team team, const pivoted_qr *qr) {
    seek_null_vector(team, qr->factors, qr->short_vector);
    FOR_OWN (team, i, 0, qr->factors.columns)
        qr->long_vector[i] = conjugate_if(true, qr->short_vector[i]);
    solve_for_least_norm(team, qr);
}

PORTABLE bool has_full_rank(block_team team, const doubted_fit *fit, const pivoted_qr *qr) {
    seek_dependence(team, qr);
    return !is_singular_to_rounding(team, fit->tall, &qr->balance, qr->row_at, qr->column_at, qr->long_vector,
                                    qr->short_vector);
}

/* Follows has_full_rank. QR's errors are of the size of whole columns, so they can hide a dependence whose
 * null vector is uneven. If they are large enough for that, it scales the columns to make that vector even.
 */
PORTABLE bool even_out_null_vector(block_team team, const pivoted_qr *qr) {
    bool is_unsure = false;
    FOR_OWN (team, i, 0, qr->factors.rows)
        is_unsure |= exponent_of(qr->long_vector[i]) > REAL_DIGITS - 6;
    team_sync(team);
    is_unsure = team_any(team, is_unsure);
    FOR_OWN (team, j, 0, is_unsure ? qr->factors.columns : 0)
        qr->balance.columns[qr->column_at[j]] -= larger(exponent_of(qr->short_vector[j]), -REAL_DIGITS);
    return is_unsure;
}

/* For the columns' scales as they are. */
PORTABLE void equilibrate_rows(block_team team, matrix_view tall, const block_balance *balance) {
    team_sync(team);
    FOR_OWN (team, i, 0, tall.rows) {
        int largest = NO_EXPONENT;
        FOR_ALL (j, 0, tall.columns)
            largest = larger(largest, exponent_of(*entry(tall, i, j)) - balance->columns[j]);
        balance->rows[i] = largest < NO_EXPONENT / 2 ? NO_EXPONENT : largest;
    }
}

/* Follows equilibrate_rows, and gives all rows the scale of the heaviest, so that they keep their weights. If
 * the lightest would then be near underflow, gaps between weights are narrowed, though not below the
 * precision: the solution depends only on which side of such a gap a row is. */
PORTABLE void restore_weights(block_team team, int rows, const block_balance *balance) {
    int *weights = balance->distance, heaviest = NO_EXPONENT, lightest = -NO_EXPONENT;
    FOR_OWN (team, i, 0, rows) {
        weights[i] = balance->rows[i], heaviest = larger(heaviest, weights[i]);
        lightest = weights[i] == NO_EXPONENT ? lightest : smaller(lightest, weights[i]);
    }
    heaviest = team_max(team, heaviest), lightest = -team_max(team, -lightest);
    const int excess = larger(heaviest - lightest - ORDINARY_OCTAVES, 0);
    for (int level = heaviest, lift = 0;;) {
        int next = lightest;
        FOR_OWN (team, i, 0, rows) {
            if (weights[i] <= level)
                balance->rows[i] = smaller(heaviest - lift, larger(weights[i], lightest) + ORDINARY_OCTAVES);
            next = weights[i] < level ? larger(next, weights[i]) : next;
        }
        if (lift == excess || level == lightest)
            return;
        next = team_max(team, next);
        lift = smaller(excess, lift + larger(level - next - REAL_DIGITS, 0)), level = next;
    }
}

/* The exponent by which place `i` of the factors' rows, or of their columns, was scaled. */
PORTABLE int scale_at(const pivoted_qr *qr, bool of_rows, int i) {
    return of_rows ? qr->balance.rows[qr->row_at[i]] : qr->balance.columns[qr->column_at[i]];
}

PORTABLE void solve_pivoted(block_team team, const pivoted_qr *qr, bool is_overdetermined, scalar *b) {
    const int m = qr->factors.rows, n = qr->factors.columns;
    const int *equation_at = is_overdetermined ? qr->row_at : qr->column_at,
              *unknown_at = is_overdetermined ? qr->column_at : qr->row_at;
    scalar *x = qr->long_vector;
    /* A row that was lifted further than any pivot's row has no part in a minimum-norm solution, and must not
     * gain one by being scaled back. */
    int shift = NO_EXPONENT, least_scale = -NO_EXPONENT;
    team_sync(team);
    FOR_ALL (i, 0, n)
        least_scale = smaller(least_scale, scale_at(qr, true, i));
    FOR_OWN (team, i, 0, is_overdetermined ? m : n)
        shift = larger(shift, exponent_of(b[equation_at[i]]) - scale_at(qr, is_overdetermined, i));
    shift = team_max(team, shift);
    FOR_OWN (team, i, 0, is_overdetermined ? m : n)
        x[i] = conjugate_if(!is_overdetermined,
                            times_two_to(b[equation_at[i]], -scale_at(qr, is_overdetermined, i) - shift));
    if (is_overdetermined) {
        apply_pivoted_q(team, qr, true);
        substitute_by_team(team, qr->factors, n, false, false, x);
    } else {
        solve_for_least_norm(team, qr);
    }
    FOR_OWN (team, i, 0, m) {
        const bool is_residual = is_overdetermined && i >= n;
        const int scale = scale_at(qr, is_residual || !is_overdetermined, i);
        b[is_residual ? i : unknown_at[i]] = times_two_to(
            x[i],
            is_residual ? shift + scale : shift - (is_overdetermined ? scale : larger(scale, least_scale)));
    }
}

PORTABLE bool is_zero_block(block_team team, matrix_view a) {
    bool has_entry = false;
    FOR_ALL (j, 0, a.columns)
        FOR_OWN (team, i, 0, a.rows)
            has_entry |= *entry(a, i, j) != scalar_of(0, 0);
    return !team_any(team, has_entry);
}

/* Writes B and info. The workspace has careful_gels_bytes. A barrier must follow. */
PORTABLE void solve_gels_with_care(block_team team, const doubted_fit *fit, void *workspace) {
    const int m = fit->tall.rows, n = fit->tall.columns;
    if (is_zero_block(team, fit->tall)) {
        report_verdict(team, true, true, 0, n, fit->info, fit->b);
        fill_by_team(team, fit->b, scalar_of(0, 0));
        return;
    }
    pivoted_qr qr;
    qr.factors = packed_matrix((scalar *)workspace, (int)careful_gels_ld(m), n), qr.factors.rows = m;
    qr.long_vector = entry(qr.factors, 0, n), qr.short_vector = qr.long_vector + m,
    qr.tau = qr.short_vector + n;
    qr.balance = balance_in(qr.tau + n, m, n);
    qr.row_at = qr.balance.column_of, qr.column_at = qr.balance.row_of;
    const bool is_finite_block = equilibrate(team, fit->tall, &qr.balance);
    bool is_regular = is_finite_block && match_columns(team, fit->tall, &qr.balance);
    enum { JUDGING, JUDGING_AGAIN, SOLVING, PASSES };
    FOR_ALL (pass, is_regular ? JUDGING : SOLVING, is_finite_block ? PASSES : 0) {
        if (pass == JUDGING_AGAIN && !(is_regular && even_out_null_vector(team, &qr)))
            continue;
        if (pass != JUDGING)
            equilibrate_rows(team, fit->tall, &qr.balance);
        if (pass == SOLVING)
            restore_weights(team, m, &qr.balance);
        is_regular &= factor_pivoted(team, fit, &qr, pass == SOLVING && is_regular);
        is_regular = is_regular && (pass == SOLVING || has_full_rank(team, fit, &qr));
    }
    if (report_verdict(team, is_finite_block, is_regular, fit->first_zero, n, fit->info, fit->b))
        FOR_ALL (column, 0, fit->b.columns)
            solve_pivoted(team, &qr, fit->is_overdetermined, entry(fit->b, 0, column));
}

#endif
