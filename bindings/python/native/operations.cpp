#include "operations.hpp"

#include "operation.hpp"

namespace shoal::python {
namespace {

Slot by_columns(std::string_view axes) {
    return {axes, Kind::scalar, Order::by_columns};
}

std::vector<Operation> list_operations() {
    const Slot info = {"", Kind::integer}, nn = {"nn"}, mn = {"mn"}, nk = {"nk"}, line = {"n"},
               blocks = {"rbb"};
    const char *singular = "the matrix is singular or not finite", *not_finite = "the matrix is not finite";
    const Mark failed = Mark::not_zero;
    // A result has the order in which the library leaves it. The comments name the options.
    return {
        {"matmul", matmul, {{"mk"}, {"kn"}}, {mn}},
        {"inv", inv, {nn}, {nn, info}, failed, singular, 0},
        {"det", det, {nn}, {{""}}},
        {"slogdet", slogdet, {nn}, {{""}, {"", Kind::real}}},
        // upper
        {"cholesky", cholesky, {nn}, {nn, info}, failed, "the matrix is not positive definite", 0},
        {"lu_factor",
         lu_factor,
         {mn},
         {by_columns("mn"), {"p", Kind::integer}, info},
         failed,
         "the matrix is singular"},
        {"qr", qr, {mn}, {by_columns("mp"), by_columns("pn")}},
        {"qr_complete", qr, {mn}, {by_columns("mm"), by_columns("mn")}},
        {"qr_r", qr_r, {mn}, {by_columns("pn")}},
        // upper
        {"eigh", eigh, {nn}, {{"n", Kind::real}, by_columns("nn"), info}, failed, not_finite},
        {"eigvalsh", eigvalsh, {nn}, {{"n", Kind::real}, info}, failed, not_finite},
        {"svd", svd, {mn}, {{"mp"}, {"p", Kind::real}, {"pn"}, info}, failed, not_finite},
        {"svdvals", svdvals, {mn}, {{"p", Kind::real}, info}, failed, not_finite},
        // The second input, with the gradient of the first one's pseudo-inverse.
        {"as_pinv", as_pinv, {mn, {"nm"}}, {{"nm"}}},
        {"polar", polar, {mn}, {by_columns("mn"), by_columns("nn"), info}, failed, not_finite},
        {"solve", solve, {nn, nk}, {by_columns("nk"), info}, failed, singular, 1},
        // 0, 1 or 2 for A, its transpose or its adjoint
        {"lu_solve", lu_solve, {nn, {"n", Kind::integer}, nk}, {by_columns("nk")}},
        // upper
        {"cho_solve", cho_solve, {nn, nk}, {by_columns("nk")}},
        // upper, and unit diagonal
        {"solve_triangular", solve_triangular, {nn, nk}, {by_columns("nk")}},
        // the tolerance
        {"lstsq", lstsq, {mn, {"mk"}}, {by_columns("nk"), info}, Mark::negative, not_finite},
        // the number of inner unknowns
        {"condense",
         condense,
         {nn, nk},
         {by_columns("ee"), by_columns("ek"), by_columns("ie"), by_columns("ik"), info},
         failed,
         "the inner unknowns' matrix is singular"},
        // the diagonals below the main one
        {"solve_banded", solve_banded, {{"wn"}, nk}, {by_columns("nk"), info}, failed, singular},
        // the axes after the line's, and periodic
        {"solve_tridiagonal",
         solve_tridiagonal,
         {line, line, line, line},
         {line, info},
         failed,
         singular,
         3,
         true},
        {"solve_pentadiagonal",
         solve_pentadiagonal,
         {line, line, line, line, line, line},
         {line, info},
         failed,
         singular,
         5,
         true},
        // periodic
        {"solve_block_tridiagonal",
         solve_block_tridiagonal,
         {blocks, blocks, blocks, {"rb"}},
         {{"rb"}, info},
         failed,
         singular},
    };
}

} // namespace

const std::vector<Operation> &operations() {
    static const std::vector<Operation> all = list_operations();
    return all;
}

} // namespace shoal::python
