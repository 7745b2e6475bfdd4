// Products, inverses and factorisations.
//
// The library takes a row-major block for its transpose. Where the transposed problem has the transposed
// answer, that needs no copy.
#include "operations.hpp"

namespace shoal::python {
namespace {

// `work` holds the matrix, and gets the reflectors.
Operand reflect(const Call &call, const Operand &work, const Operand &r) {
    const int m = work.rows(), n = work.columns(), steps = std::min(m, n);
    const Operand tau = call.temporary(work, steps, 1);
    const Blocks a = work.blocks();
    call.run(geqrf_strided, m, n, a.data, a.ld, a.stride, tau.address(), steps, call.batch);
    call.copy(work.part(0, 0, r.rows(), n), r, SHOAL_UPPER);
    return tau;
}

void find_determinant(const Call &call, Address value, Address sign, Address logarithm) {
    const Blocks a = call.readable_either_way(call.inputs[0]);
    call.run(gedet_strided, call.inputs[0].rows(), a.data, a.ld, a.stride, value, sign, logarithm,
             call.batch);
}

} // namespace

void matmul(const Call &call) {
    const Operand &c = call.results[0];
    const Call::EitherWay a = call.readable_either_way(call.inputs[0].transposed()),
                          b = call.readable_either_way(call.inputs[1].transposed());
    const Blocks turned = c.transposed().blocks();
    call.run(gemm_strided, transposition(b.is_transposed), transposition(a.is_transposed), c.columns(),
             c.rows(), call.inputs[0].columns(), Number{1}, b.data, b.ld, b.stride, a.data, a.ld, a.stride,
             Number{0}, turned.data, turned.ld, turned.stride, call.batch);
}

void as_pinv(const Call &call) {
    call.copy(call.inputs[1], call.results[0]);
}

void inv(const Call &call) {
    const Operand &given = call.inputs[0], &inverse = call.results[0];
    const std::optional<Blocks> direct = given.transposed().as_blocks();
    if (!direct)
        call.copy(given, inverse);
    const Blocks to = inverse.transposed().blocks(), from = direct.value_or(to);
    call.run(geinv_strided, given.rows(), from.data, from.ld, from.stride, to.data, to.ld, to.stride,
             call.results[1].address(), call.batch);
}

void det(const Call &call) {
    find_determinant(call, call.results[0].address(), {}, {});
}

void slogdet(const Call &call) {
    find_determinant(call, {}, call.results[0].address(), call.results[1].address());
}

void cholesky(const Call &call) {
    const Operand &factor = call.results[0];
    call.copy(call.inputs[0], factor, triangle(call.is_set(0)));
    const Blocks a = factor.transposed().blocks();
    call.run(potrf_strided, triangle(!call.is_set(0)), factor.rows(), a.data, a.ld, a.stride,
             call.results[1].address(), call.batch);
}

void lu_factor(const Call &call) {
    const Operand &factors = call.results[0], &pivots = call.results[1];
    call.copy(call.inputs[0], factors);
    const Blocks a = factors.blocks();
    call.run(getrf_strided, factors.rows(), factors.columns(), a.data, a.ld, a.stride, pivots.address(),
             pivots.rows(), call.results[2].address(), call.batch);
}

void qr(const Call &call) {
    const Operand &given = call.inputs[0], &q = call.results[0];
    const int m = given.rows(), n = given.columns();
    const bool is_wide = n > m;
    const Operand work = is_wide ? call.temporary(given, m, n) : q.part(0, 0, m, n);
    call.copy(given, work);
    const Operand tau = reflect(call, work, call.results[1]);
    if (is_wide)
        call.copy(work.part(0, 0, m, m), q);
    const Blocks a = q.blocks();
    call.run(orgqr_strided, m, q.columns(), tau.rows(), a.data, a.ld, a.stride, tau.address(), tau.rows(),
             call.batch);
}

void qr_r(const Call &call) {
    reflect(call, call.copy_of(call.inputs[0]), call.results[0]);
}

void eigh(const Call &call) {
    const Operand &values = call.results[0], &vectors = call.results[1];
    call.copy(call.inputs[0], vectors);
    const Blocks a = vectors.blocks();
    call.run(syev_strided, SHOAL_VECTORS, triangle(call.is_set(0)), values.rows(), a.data, a.ld, a.stride,
             values.address(), values.rows(), call.results[2].address(), call.batch);
}

void eigvalsh(const Call &call) {
    const Operand &values = call.results[0];
    const Call::EitherWay a = call.readable_either_way(call.inputs[0]);
    call.run(syev_strided, SHOAL_VALUES, triangle(call.is_set(0) != a.is_transposed), values.rows(), a.data,
             a.ld, a.stride, values.address(), values.rows(), call.results[1].address(), call.batch);
}

void svd(const Call &call) {
    const Operand turned = call.inputs[0].transposed(), &values = call.results[1];
    const Blocks a = call.readable(turned), u = call.results[2].transposed().blocks(),
                 vt = call.results[0].transposed().blocks();
    call.run(gesvd_strided, SHOAL_VECTORS, turned.rows(), turned.columns(), a.data, a.ld, a.stride,
             values.address(), values.rows(), u.data, u.ld, u.stride, vt.data, vt.ld, vt.stride,
             call.results[3].address(), call.batch);
}

void svdvals(const Call &call) {
    const Operand &values = call.results[0];
    const Call::EitherWay a = call.readable_either_way(call.inputs[0]);
    const Operand seen = a.is_transposed ? call.inputs[0].transposed() : call.inputs[0];
    call.run(gesvd_strided, SHOAL_VALUES, seen.rows(), seen.columns(), a.data, a.ld, a.stride,
             values.address(), values.rows(), Address{}, 1, 0, Address{}, 1, 0, call.results[1].address(),
             call.batch);
}

void polar(const Call &call) {
    const Operand &given = call.inputs[0];
    const Blocks a = call.readable(given), u = call.results[0].blocks(), p = call.results[1].blocks();
    call.run(gepolar_strided, given.rows(), given.columns(), a.data, a.ld, a.stride, u.data, u.ld, u.stride,
             p.data, p.ld, p.stride, call.results[2].address(), call.batch);
}

} // namespace shoal::python
