/* One block of a band routine, from its operands to its info, by a team. */
#ifndef SHOAL_BANDED_BAND_BLOCK_H
#define SHOAL_BANDED_BAND_BLOCK_H

#include "banded/band_lu.h"
#include "banded/banded.h"
#include "common/careful.h"

/* Partial pivoting serves rows whose scales are within this of each other. A light row can take on the
 * rounding errors of a heavy one, so its residual ratio can be about as large as that factor. */
enum { EVEN_ROWS_BITS = 4 * OCTAVE };

/* A narrow band with even rows is judged by the growth of its largest entry alone. In a wider one, growth
 * that spoils the residual cannot be told from a random matrix's. */
enum { LONGEST_NARROW_REACH = 32, MOST_GROWTH_BITS = 6 * OCTAVE };

/* In place of a block's scale, for those whose residuals are tested. */
enum { UNEVEN = -1, WIDE = -2 };

PORTABLE band_view band_of(const band_problem *problem, int64_t block) {
    return band_in((scalar *)block_start(problem->ab.starts, block, sizeof(scalar)),
                   extent_at(problem->ab.ld, block), extent_at(problem->m, block),
                   extent_at(problem->n, block), extent_at(problem->kl, block),
                   extent_at(problem->ku, block));
}

PORTABLE matrix_view right_sides_of(const band_problem *problem, int64_t block) {
    matrix_view b = packed_matrix((scalar *)block_start(problem->b.starts, block, sizeof(scalar)),
                                  extent_at(problem->n, block), extent_at(problem->nrhs, block));
    b.column_step = extent_at(problem->b.ld, block);
    return b;
}

PORTABLE int *info_of(const band_problem *problem, int64_t block) {
    return problem->info ? problem->info + block : NULL;
}

/* Of row i of a square matrix. */
PORTABLE int first_column_of(band_view band, int i) {
    return i - smaller(band.kl, i);
}

PORTABLE int end_column_of(band_view band, int i) {
    return i + smaller(band.ku, band.a.columns - 1 - i) + 1;
}

PORTABLE int row_size_bits(band_view band, int i) {
    int largest = 0;
    FOR_ALL (j, first_column_of(band, i), end_column_of(band, i))
        largest = larger(largest, size_bits(*entry(band.a, i, j)));
    return largest;
}

/* From the leading bits of the heaviest and the lightest row: the first, UNEVEN or WIDE. */
PORTABLE int scale_of_rows(band_view band, int heaviest, int lightest) {
    if (is_extreme(heaviest) || is_extreme(lightest) || heaviest - lightest > EVEN_ROWS_BITS)
        return UNEVEN;
    return band.reach > LONGEST_NARROW_REACH ? (int)WIDE : heaviest;
}

PORTABLE bool has_grown(block_team team, band_view factors, int scale) {
    int largest = 0;
    FOR_OWN (team, j, 0, factors.a.columns)
        FOR_ALL (i, j - count_above(factors, j), j + 1)
            largest = larger(largest, size_bits(*entry(factors.a, i, j)));
    return team_any(team, largest - scale > MOST_GROWTH_BITS);
}

PORTABLE int first_zero_pivot(block_team team, band_view factors) {
    const int n = factors.a.columns;
    int from_end = 0;
    FOR_OWN (team, k, 0, n)
        from_end = larger(from_end, magnitude(*entry(factors.a, k, k)) == 0 ? n - k : 0);
    from_end = team_max(team, from_end);
    return from_end ? n - from_end + 1 : 0;
}

/* In gbsv, after the block has been judged. Such an x shows the failure by itself where there is no info. */
PORTABLE void doubt_unless_finite(block_team team, const band_problem *problem, int64_t block,
                                  const scalar *x) {
    const int n = extent_at(problem->n, block);
    FOR_OWN (team, i, 0, problem->info ? n : 0)
        if (!has_finite_value(x[i]))
            problem->info[block] = n + 1;
}

/* Ends gbsv for a narrow block with even rows that has been factored. */
PORTABLE void finish_even_block(block_team team, const band_problem *problem, int64_t block, int scale) {
    const band_view factors = band_of(problem, block);
    const matrix_view b = right_sides_of(problem, block);
    const int *const pivots = pivots_at(problem->pivots, block), first_zero = first_zero_pivot(team, factors);
    const bool is_regular =
        !first_zero && !has_grown(team, factors, scale) && !has_noise_pivot(team, factors, pivots, scale);
    if (report_verdict(team, true, is_regular, first_zero, b.rows, info_of(problem, block), b))
        FOR_ALL (j, 0, b.columns) {
            solve_band(team, factors, pivots, entry(b, 0, j));
            doubt_unless_finite(team, problem, block, entry(b, 0, j));
        }
}

PORTABLE_SIZE careful_band_bytes(int n, int kl, int ku) {
    const size_t rows = 2 * (size_t)(kl < n ? kl : n) + (size_t)(ku < n ? ku : n) + 1;
    return (size_t)n * ((rows + 2) * sizeof(scalar) + sizeof(real) + sizeof(int));
}

/* Leaves the equilibrated residual in `rest`, and returns whether it is small. */
PORTABLE bool test_band_solution(block_team team, band_view band, const real *scales, const scalar *b,
                                 const scalar *x, real mean, scalar *rest) {
    bool fails = false;
    FOR_OWN (team, i, 0, band.a.rows) {
        scalar residual = b[i] * scales[i];
        real terms = 0, largest = 0;
        FOR_ALL (j, first_column_of(band, i), end_column_of(band, i)) {
            const scalar value = *entry(band.a, i, j) * scales[i];
            residual = residual + -(value * x[j]);
            terms += magnitude(value) * magnitude(x[j]);
            largest = magnitude(value) > largest ? magnitude(value) : largest;
        }
        rest[i] = residual;
        fails = fails || !is_small_residual(residual, terms, largest, mean);
    }
    return !team_any(team, fails);
}

/* gbsv's X and info, tested and refined. An uneven block is left as it is, and solved by a copy with
 * equilibrated rows. A wide one is factored, and the copy serves for its residuals. `room` has
 * careful_band_bytes. */
PORTABLE void solve_and_test_block(block_team team, const band_problem *problem, int64_t block,
                                   bool is_uneven, void *room) {
    const band_view band = band_of(problem, block);
    const matrix_view b = right_sides_of(problem, block);
    const int n = b.rows, ld = band_rows(band.kl, band.ku);
    scalar *const x = (scalar *)room, *const step = x + n, *const storage = step + n;
    real *const scales = (real *)(storage + (size_t)ld * (size_t)n);
    int *const pivots = is_uneven ? (int *)(scales + n) : pivots_at(problem->pivots, block);
    const band_view copy = band_in(storage, ld, n, n, band.kl, band.ku), factors = is_uneven ? copy : band,
                    given = is_uneven ? band : copy;
    int heaviest = 0;
    FOR_OWN (team, i, 0, n) {
        const int bits = row_size_bits(band, i);
        heaviest = larger(heaviest, bits);
        scales[i] = row_scale(bits);
        FOR_ALL (j, first_column_of(band, i), end_column_of(band, i))
            *entry(copy.a, i, j) = *entry(band.a, i, j) * (is_uneven ? scales[i] : 1);
    }
    heaviest = team_max(team, heaviest);
    team_sync(team);
    const bool is_spoilt = heaviest >= BITS_OF_INFINITY;
    const int first_zero = is_spoilt ? 0 : factor_band(team, factors, pivots);
    const bool solves = !is_spoilt && !first_zero;
    bool is_regular =
        solves && !has_noise_pivot(team, factors, pivots, is_uneven ? (int)BITS_OF_ONE : heaviest);
    FOR_ALL (j, 0, solves ? b.columns : 0) {
        scalar *const column = entry(b, 0, j);
        FOR_OWN (team, i, 0, n)
            step[i] = column[i] * (is_uneven ? scales[i] : 1);
        bool is_solved = false;
        real mean = 0;
        FOR_ALL (attempt, 0, is_solved ? 0 : MOST_REFINEMENTS + 1) {
            FOR_OWN (team, i, 0, is_uneven || attempt == 0 ? 0 : n)
                step[i] = step[i] * (1 / scales[i]);
            solve_band(team, factors, pivots, step);
            if (!take_step(team, n, step, attempt == 0, x, &mean))
                break;
            is_solved = test_band_solution(team, given, scales, column, x, mean, step);
        }
        is_regular = is_regular && is_solved;
        FOR_OWN (team, i, 0, n)
            column[i] = x[i];
    }
    report_verdict(team, !is_spoilt, is_regular, first_zero, n, info_of(problem, block), b);
}

/* Its is_set is 0 if gbtrs's pivot k is one that gbtrf can make. */
PORTABLE bad_block judge_pivot(const band_problem *problem, int64_t block, band_view factors, int k) {
    bad_block bad;
    bad.value = pivots_at(problem->pivots, block)[k], bad.lowest = k + 1,
    bad.highest = k + 1 + count_below(factors, k);
    bad.is_set = is_bad_pivot(bad.value, k, bad.highest), bad.is_pivot = true, bad.is_past_limit = false;
    bad.block = problem->report.first_block + block, bad.routine = problem->report.routine,
    bad.argument = "ipiv";
    return bad;
}

/* Of the member's share, or n if there is none. */
PORTABLE int first_bad_band_pivot(block_team team, const band_problem *problem, int64_t block,
                                  band_view factors) {
    int k = team.rank;
    while (k < factors.a.columns && !judge_pivot(problem, block, factors, k).is_set)
        k += team.size;
    return smaller(k, factors.a.columns);
}

/* One right-hand side of gbtrs or gbsv. */
PORTABLE void solve_band_column(block_team team, const band_problem *problem, int64_t block, int column) {
    const band_view factors = band_of(problem, block);
    const int *const pivots = pivots_at(problem->pivots, block);
    scalar *const x = entry(right_sides_of(problem, block), 0, column);
    if (problem->trans == SHOAL_NO_TRANS)
        solve_band(team, factors, pivots, x);
    else
        solve_transposed_band(team, factors, pivots, problem->trans, x);
}

#endif
