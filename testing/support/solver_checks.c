#include "support/solver_checks.h"

#include "reference/ratios.h"

#include <string.h>
#include <tgmath.h>

static scalar *zeros(int n) {
    return case_memory((size_t)n, sizeof(scalar));
}

/* A NULL matrix is the identity. */
static scalar *times(const sparse *a, int n, const scalar *x) {
    scalar *y = case_copy(x, (size_t)n);
    const wide *exact = a ? wide_product(a, x, NULL) : NULL;
    for (int i = 0; exact && i < n; i++)
        y[i] = (scalar)exact[i];
    return y;
}

static wide dot(int n, const scalar *x, const scalar *y) {
    wide sum = 0;
    for (int i = 0; i < n; i++)
        sum += (wide)conj(x[i]) * y[i];
    return sum;
}

/* x + factor y. */
static scalar *plus(int n, const scalar *x, wide factor, const scalar *y) {
    scalar *sum = zeros(n);
    for (int i = 0; i < n; i++)
        sum[i] = (scalar)(x[i] + factor * y[i]);
    return sum;
}

typedef struct {
    const sparse *a, *m;
    int n, step, restart;
    scalar *x, *r;
    scalar *shadow, *p; /* the first residual, and the direction */
    wide rho;
    scalar **directions, **images; /* of GMRES's cycle, or of IDR's round */
    scalar *q;                     /* CGS's, or the image of flexible CG's direction */
    wide omega;
} iteration;

/* `image` is A times `direction`. */
static void advance(iteration *it, wide length, const scalar *direction, const scalar *image) {
    it->x = plus(it->n, it->x, length, direction);
    it->r = plus(it->n, it->r, -length, image);
}

static void jacobi_step(iteration *it) {
    const scalar *z = times(it->m, it->n, it->r);
    advance(it, 1, z, times(it->a, it->n, z));
}

static void cg_step(iteration *it) {
    const int n = it->n;
    scalar *z = times(it->m, n, it->r);
    const wide rho = dot(n, it->r, z);
    it->p = it->step == 0 ? z : plus(n, z, rho / it->rho, it->p);
    it->rho = rho;
    const scalar *q = times(it->a, n, it->p);
    advance(it, rho / dot(n, it->p, q), it->p, q);
}

static void bicgstab_step(iteration *it) {
    const int n = it->n;
    const scalar *y = times(it->m, n, it->p), *v = times(it->a, n, y);
    const wide rho = dot(n, it->shadow, it->r), alpha = rho / dot(n, it->shadow, v);
    advance(it, alpha, y, v);
    const scalar *z = times(it->m, n, it->r), *t = times(it->a, n, z);
    const wide omega = dot(n, t, it->r) / dot(n, t, t);
    advance(it, omega, z, t);
    it->p = plus(n, it->r, dot(n, it->shadow, it->r) / rho * alpha / omega, plus(n, it->p, -omega, v));
}

/* The generalised conjugate residual method has GMRES's iterates, without its Hessenberg matrix. */
static void gmres_step(iteration *it) {
    const int n = it->n, place = it->step % it->restart;
    scalar *z = times(it->m, n, it->r), *q = times(it->a, n, z);
    for (int i = 0; i < place; i++) {
        const wide overlap = dot(n, it->images[i], q) / dot(n, it->images[i], it->images[i]);
        z = plus(n, z, -overlap, it->directions[i]);
        q = plus(n, q, -overlap, it->images[i]);
    }
    it->directions[place] = z, it->images[place] = q;
    advance(it, dot(n, q, it->r) / dot(n, q, q), z, q);
}

static void cgs_step(iteration *it) {
    const int n = it->n;
    const wide rho = dot(n, it->shadow, it->r), beta = it->step == 0 ? 0 : rho / it->rho;
    const scalar *q = it->step == 0 ? zeros(n) : it->q, *u = plus(n, it->r, beta, q);
    it->p = plus(n, u, beta, plus(n, q, beta, it->p));
    const scalar *v = times(it->a, n, times(it->m, n, it->p));
    const wide alpha = rho / dot(n, it->shadow, v);
    it->q = plus(n, u, -alpha, v);
    it->rho = rho;
    const scalar *z = times(it->m, n, plus(n, u, 1, it->q));
    advance(it, alpha, z, times(it->a, n, z));
}

/* Notay's, with one earlier direction. */
static void fcg_step(iteration *it) {
    const int n = it->n;
    scalar *z = times(it->m, n, it->r);
    it->p = it->step == 0 ? z : plus(n, z, -dot(n, it->q, z) / dot(n, it->q, it->p), it->p);
    it->q = times(it->a, n, it->p);
    advance(it, dot(n, it->p, it->r) / dot(n, it->p, it->q), it->p, it->q);
}

/* The iterates depend on the shadow vectors, so these are the library's. */
static wide dot_with_shadow(int n, int column, const scalar *y) {
    wide sum = 0;
    for (int i = 0; i < n; i++) {
        uint64_t bits = (uint64_t)i + 1;
        for (int round = 0; round < 3; round++)
            bits = (bits ^ bits >> 29) * 0x9e3779b97f4a7c15;
        sum += (wide)y[i] * (2 * (int)(bits >> 8 * column & 255) - 255);
    }
    return sum;
}

/* Van Gijzen and Sonneveld's algorithm 2, with every projection taken afresh. */
static void idr_step(iteration *it) {
    const int n = it->n, s = it->restart, k = it->step % (s + 1);
    if (k == s) {
        const scalar *z = times(it->m, n, it->r), *t = times(it->a, n, z);
        const long double cosine = fabs(dot(n, t, it->r)) / sqrt(fabs(dot(n, t, t) * dot(n, it->r, it->r)));
        it->omega = dot(n, t, it->r) / dot(n, t, t) * (cosine < 0.7 ? 0.7 / cosine : 1);
        advance(it, it->omega, z, t);
        return;
    }
    scalar *v = it->r, *u = zeros(n);
    for (int i = k; i < s && it->step > s; i++) {
        const wide c = dot_with_shadow(n, i, v) / dot_with_shadow(n, i, it->images[i]);
        v = plus(n, v, -c, it->images[i]);
        u = plus(n, u, c, it->directions[i]);
    }
    u = plus(n, u, it->step > s ? it->omega : 1, times(it->m, n, v));
    scalar *g = times(it->a, n, u);
    for (int i = 0; i < k; i++) {
        const wide overlap = dot_with_shadow(n, i, g) / dot_with_shadow(n, i, it->images[i]);
        g = plus(n, g, -overlap, it->images[i]);
        u = plus(n, u, -overlap, it->directions[i]);
    }
    it->directions[k] = u, it->images[k] = g;
    advance(it, dot_with_shadow(n, k, it->r) / dot_with_shadow(n, k, g), u, g);
}

plain_solution solve_plainly(shoal_solver_method method, const sparse *a, const sparse *m, int restart,
                             const scalar *b, const scalar *guess, double tolerance, int max_iterations) {
    static void (*const steps[METHOD_COUNT])(iteration *) = {
        [SHOAL_SOLVER_JACOBI] = jacobi_step,     [SHOAL_SOLVER_CG] = cg_step,
        [SHOAL_SOLVER_BICGSTAB] = bicgstab_step, [SHOAL_SOLVER_GMRES] = gmres_step,
        [SHOAL_SOLVER_CGS] = cgs_step,           [SHOAL_SOLVER_FCG] = fcg_step,
        [SHOAL_SOLVER_IDR] = idr_step,           [SHOAL_SOLVER_FGMRES] = gmres_step};
    const int n = a->n;
    iteration it = {.a = a,
                    .m = m,
                    .n = n,
                    .restart = restart                      ? restart
                               : method == SHOAL_SOLVER_IDR ? DEFAULT_SHADOWS
                                                            : DEFAULT_RESTART};
    it.x = guess ? case_copy(guess, (size_t)n) : zeros(n);
    it.r = it.shadow = it.p = plus(n, b, -1, times(a, n, it.x));
    it.directions = case_memory((size_t)it.restart, sizeof(scalar *));
    it.images = case_memory((size_t)it.restart, sizeof(scalar *));
    double *residuals = case_memory((size_t)max_iterations + 1, sizeof *residuals);
    for (;; it.step++) {
        residuals[it.step] = (double)sqrt(creal(dot(n, it.r, it.r) / dot(n, b, b)));
        if (residuals[it.step] <= tolerance || it.step == max_iterations)
            return (plain_solution){it.step, residuals, it.x};
        steps[method](&it);
    }
}

shoal_solver solver_of(shoal_solver_method method, shoal_operator a, shoal_operator m, int restart) {
    shoal_solver solver = NULL;
    EXPECT_SUCCESS(shoal_solver_create(test_queue, method, a, m, restart, &solver));
    return solver;
}

void destroy_solver(shoal_solver solver) {
    EXPECT_SUCCESS(shoal_solver_destroy(test_queue, solver));
}

/* The reported residual may differ from the true one only by the rounding of b - A x. */
static void expect_true_residual(const sparse *a, const scalar *b, const scalar *x, double reported) {
    long double *size = NULL, residual = 0, terms = 0;
    const wide *product = wide_product(a, x, &size);
    for (int i = 0; i < a->n; i++) {
        residual = hypot(residual, fabs(b[i] - product[i]));
        terms = hypot(terms, size[i] + fabs(b[i]));
    }
    const long double norm = sqrt(creal(dot(a->n, b, b)));
    EXPECT(fabs(reported * norm - residual) <= terms * BLAS_THRESHOLD * ROUNDOFF,
           "the residual is %g, not the reported %g", (double)(residual / norm), reported);
}

solution checked_solve(shoal_solver solver, const sparse *a, const scalar *b, const scalar *guess,
                       double tolerance, int max_iterations) {
    operand right = vectors(a->n % 2 ? STRIDED_TIGHT : STRIDED_PADDED, a->n, 1, 1),
            x = vectors(STRIDED_PADDED, a->n, 1, 1);
    for (int i = 0; i < a->n; i++)
        right.given[i] = b[i], x.given[i] = guess ? guess[i] : 0;
    upload(&right), upload(&x);
    shoal_solve_report report;
    memset(&report, 0xff, sizeof report);
    const shoal_status status =
        SHOAL(solve)(test_queue, solver, right.base, x.base, tolerance, max_iterations, &report);
    if (report.reason == SHOAL_STOP_CONVERGED)
        EXPECT_SUCCESS(status);
    else
        EXPECT_FAILURE(status, SHOAL_ERROR_NOT_CONVERGED, "iteration");
    download(&x);
    expect_unchanged(&right);
    EXPECT((report.reason == SHOAL_STOP_CONVERGED) ==
               (report.residual <= tolerance && report.equilibrated_residual <= tolerance),
           "the reason %d does not go with the residuals %g and %g", report.reason, report.residual,
           report.equilibrated_residual);
    EXPECT(report.iterations >= (report.reason == SHOAL_STOP_LIMIT ? max_iterations : 0) &&
               report.iterations <= max_iterations,
           "the reason %d does not go with %d of %d iterations", report.reason, report.iterations,
           max_iterations);
    if (report.reason != SHOAL_STOP_NOT_FINITE || isfinite(report.residual))
        expect_true_residual(a, b, x.result, report.residual);
    return (solution){report, x.result};
}

void expect_reason(solution result, shoal_stop_reason reason) {
    EXPECT(result.report.reason == reason,
           "it stopped for reason %d instead of %d, at %g after %d iterations", result.report.reason, reason,
           result.report.residual, result.report.iterations);
}

void expect_iterations(solution result, int iterations, int slack) {
    EXPECT(result.report.iterations >= iterations - slack && result.report.iterations <= iterations + slack,
           "it took %d iterations instead of %d", result.report.iterations, iterations);
}
