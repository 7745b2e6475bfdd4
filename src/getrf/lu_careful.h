/* The careful path of gesv and geinv, on the host or in a kernel.
 *
 * It balances the block, factors that in a workspace, and judges from it whether the block is singular to
 * rounding. A solve is then refined. A is only read, so the caller can still give it LAPACK's factors. */
#ifndef SHOAL_GETRF_LU_CAREFUL_H
#define SHOAL_GETRF_LU_CAREFUL_H

#include "common/careful.h"

typedef struct {
    matrix_view a, result; /* the right-hand sides, or room for the inverse, which may be `a` */
    int *info;             /* or NULL */
    int first_zero;        /* getrf's info */
    bool inverts;
} doubted_system;

PORTABLE_SIZE careful_lu_bytes(int n) {
    return (sizeof(scalar) * (size_t)n * ((size_t)n + 2) + balance_bytes(n, n) + 15) / 16 * 16;
}

/* Row k of the factors is row row_of[k] of the balanced block, and their column k is its column column_at[k].
 */
typedef struct {
    matrix_view factors;
    scalar *x, *y;
    block_balance balance;
    int *column_at;
} balanced_lu;

/* The workspace has careful_lu_bytes. */
PORTABLE balanced_lu balanced_lu_in(void *workspace, int n) {
    balanced_lu lu;
    lu.factors = packed_matrix((scalar *)workspace, n, n);
    lu.x = entry(lu.factors, 0, n), lu.y = lu.x + n;
    lu.balance = balance_in(lu.y + n, n, n), lu.column_at = lu.balance.column_of;
    return lu;
}

/* Partial pivoting can let a column double at every step. One that has grown by the row before step k goes
 * next, which ends that. Its matched row goes with it. */
PORTABLE void bring_up_grown_column(block_team team, const balanced_lu *lu, int k) {
    enum { GROWN = 32 };
    const matrix_view a = lu->factors;
    team_bid widest = bid_of(GROWN, k);
    FOR_OWN (team, j, k, k > 0 ? a.rows : 0)
        widest = better_bid(bid_of(larger_part(*entry(a, k - 1, j)), j), widest);
    widest = team_best(team, widest);
    if (widest.index == k)
        return;
    team_sync(team);
    FOR_ALL (side, 0, 2) {
        swap_rows_by_team(team, side ? transposed(a) : a, k, widest.index);
        if (team.rank == 0)
            swap_numbers(side ? lu->column_at : lu->balance.row_of, k, widest.index);
        team_sync(team);
    }
}

/* Returns false if it meets a zero pivot, which it replaces by a rounding error.
 *
 * The matched entry is the pivot unless another is far larger. The scales leave near ties that mean nothing,
 * and a run of interchanges at those could lose every digit of a system whose columns are badly scaled. */
PORTABLE bool eliminate_balanced(block_team team, const balanced_lu *lu) {
    const matrix_view a = lu->factors;
    bool is_regular = true;
    FOR_ALL (k, 0, a.rows) {
        team_sync(team);
        bring_up_grown_column(team, lu, k);
        team_bid best = bid_of(0, k);
        FOR_OWN (team, i, k, a.rows)
            best = better_bid(bid_of((double)magnitude(*entry(a, i, k)) * (i == k ? 4 : 1), i), best);
        best = team_best(team, best);
        const scalar pivot = best.value > 0 ? *entry(a, best.index, k) : scalar_of(REAL_EPSILON, 0);
        is_regular &= best.value > 0;
        team_sync(team);
        swap_rows_by_team(team, a, k, best.index);
        team_sync(team);
        if (team.rank == 0) {
            swap_numbers(lu->balance.row_of, k, best.index);
            *entry(a, k, k) = pivot;
        }
        FOR_OWN (team, i, k + 1, a.rows)
            *entry(a, i, k) = divided(*entry(a, i, k), pivot);
        team_sync(team);
        const scalar *multipliers = entry(a, 0, k);
        FOR_OWN (across_columns(team), j, k + 1, a.rows) {
            scalar *column = entry(a, 0, j);
            const scalar upper = -column[k];
            FOR_OWN (across_rows(team), i, k + 1, a.rows)
                column[i] = column[i] + multipliers[i] * upper;
        }
    }
    team_sync(team);
    return is_regular;
}

/* The v of seek_null_vector, and the conjugate of the w with (L U)^H w = v. */
PORTABLE void seek_null_vectors(block_team team, matrix_view factors, scalar *v, scalar *w) {
    seek_null_vector(team, factors, v);
    FOR_OWN (team, i, 0, factors.rows)
        w[i] = conjugate_if(true, v[i]);
    FOR_ALL (pass, 0, 2)
        substitute_by_team(team, transposed(factors), factors.rows, pass == 0, pass == 1, w);
}

/* Returns whether the block is regular. */
PORTABLE bool factor_and_judge(block_team team, matrix_view a, const balanced_lu *lu) {
    const int n = a.rows;
    const bool is_matched = match_columns(team, a, &lu->balance);
    FOR_OWN (team, i, 0, n)
        lu->column_at[i] = i, lu->balance.row_of[i] = is_matched ? lu->balance.row_of[i] : i;
    team_sync(team);
    FOR_OWN (across_columns(team), j, 0, n)
        FOR_OWN (across_rows(team), i, 0, n)
            *entry(lu->factors, i, j) = balanced_entry(a, &lu->balance, lu->balance.row_of[i], j);
    if (!eliminate_balanced(team, lu) || !is_matched)
        return false;
    seek_null_vectors(team, lu->factors, lu->x, lu->y);
    return !is_singular_to_rounding(team, a, &lu->balance, lu->balance.row_of, lu->column_at, lu->y, lu->x);
}

/* Leaves the balanced residual of x in y. Returns the largest relative change of an entry that it amounts to.
 */
PORTABLE double find_residual(block_team team, matrix_view a, const balanced_lu *lu, matrix_view b,
                              int column, int shift) {
    double worst = 0;
    FOR_OWN (team, i, 0, a.rows) {
        const int row = lu->balance.row_of[i];
        scalar rest = times_two_to(*entry(b, row, column), -lu->balance.rows[row] - shift);
        real terms = magnitude(rest);
        FOR_ALL (j, 0, a.rows) {
            const scalar term = balanced_entry(a, &lu->balance, row, lu->column_at[j]) * lu->x[j];
            rest = rest + -term, terms += magnitude(term);
        }
        lu->y[i] = rest;
        worst = magnitude(rest) > worst * terms ? magnitude(rest) / terms : worst;
    }
    return team_best(team, bid_of(worst, 0)).value;
}

PORTABLE void solve_and_refine(block_team team, matrix_view a, const balanced_lu *lu, int most_solves,
                               matrix_view b, int column) {
    const int n = a.rows;
    int shift = NO_EXPONENT;
    team_sync(team);
    FOR_OWN (team, i, 0, n) {
        shift = larger(shift, exponent_of(*entry(b, i, column)) - lu->balance.rows[i]);
        lu->x[i] = scalar_of(0, 0);
    }
    shift = team_max(team, shift);
    double last_error = INFINITY;
    FOR_ALL (solves, 0, most_solves) {
        team_sync(team);
        const double error = find_residual(team, a, lu, b, column, shift);
        if (solves > 0 && (error <= REAL_EPSILON || (solves > 1 && error > last_error / 2)))
            break;
        last_error = error;
        FOR_ALL (pass, 0, 2)
            substitute_by_team(team, lu->factors, n, pass == 0, pass == 0, lu->y);
        FOR_OWN (team, i, 0, n)
            lu->x[i] = lu->x[i] + lu->y[i];
    }
    team_sync(team);
    FOR_OWN (team, i, 0, n)
        *entry(b, lu->column_at[i], column) =
            times_two_to(lu->x[i], shift - lu->balance.columns[lu->column_at[i]]);
}

/* A thread solves x L U = e for a row of the inverse, which keeps I - X A small as LAPACK does. */
PORTABLE void write_inverse(block_team team, const balanced_lu *lu, matrix_view inverse) {
    const int n = inverse.rows, *place = lu->balance.row_of;
    FOR_OWN (team, k, 0, n) {
        const int i = lu->column_at[k];
        FOR_ALL (step, 0, 2 * n) {
            const bool is_upper = step < n;
            const int j = is_upper ? step : 2 * n - 1 - step;
            scalar rest = is_upper ? scalar_of(k == j, 0) : *entry(inverse, i, place[j]);
            FOR_ALL (l, is_upper ? 0 : j + 1, is_upper ? j : n)
                rest = rest + -(*entry(inverse, i, place[l]) * *entry(lu->factors, l, j));
            *entry(inverse, i, place[j]) = is_upper ? divided(rest, *entry(lu->factors, j, j)) : rest;
        }
        FOR_ALL (j, 0, n)
            *entry(inverse, i, j) =
                times_two_to(*entry(inverse, i, j), -lu->balance.columns[i] - lu->balance.rows[j]);
    }
}

/* Writes the result and info. The workspace has careful_lu_bytes. A barrier must follow. */
PORTABLE void solve_lu_with_care(block_team team, const doubted_system *system, void *workspace) {
    enum { MOST_SOLVES = 5 };
    const int n = system->a.rows;
    const balanced_lu lu = balanced_lu_in(workspace, n);
    const bool is_finite_block = equilibrate(team, system->a, &lu.balance);
    const bool is_regular = is_finite_block && factor_and_judge(team, system->a, &lu);
    if (!report_verdict(team, is_finite_block, is_regular, system->first_zero, n, system->info,
                        system->result))
        return;
    if (system->inverts)
        write_inverse(team, &lu, system->result);
    FOR_ALL (column, 0, system->inverts ? 0 : system->result.columns)
        solve_and_refine(team, system->a, &lu, is_regular ? MOST_SOLVES : 1, system->result, column);
}

#ifdef __cplusplus
// For a whole CTA, out of line and between barriers.
template <class System = doubted_system>
static SHOAL_COLD void solve_lu_by_cta(System system, void *workspace) {
    shoal::sync_cta();
    solve_lu_with_care(whole_cta(), &system, workspace);
    shoal::sync_cta();
}
#endif

#endif
