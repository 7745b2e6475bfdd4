/* NVRTC compiles the device headers with no other header in reach, and refuses the teams that cannot work. It
 * needs no GPU. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>
#include <nvrtc.h>

/* `refusal` is part of the error message, or NULL if the kernel must compile. */
static void compile(const char *declarations, const char *body, const char *refusal) {
    char source[2048];
    snprintf(source, sizeof source,
             "#include <shoal/device.cuh>\nusing namespace shoal::device;\n%s\n"
             "__global__ void kernel(T *data, int *numbers) {\n"
             "const Team team; const auto a = view<3, 3>(data), b = view<3, 3>(data + 9);\n%s\n}\n",
             declarations, body);
    const char *options[] = {"--std=c++17", "--gpu-architecture=compute_80", "-I" SHOAL_INCLUDE_DIR};
    nvrtcProgram program = NULL;
    assert_int_equal(nvrtcCreateProgram(&program, source, "kernel.cu", 0, NULL, NULL), NVRTC_SUCCESS);
    const nvrtcResult result = nvrtcCompileProgram(program, sizeof options / sizeof options[0], options);
    size_t bytes = 0;
    assert_int_equal(nvrtcGetProgramLogSize(program, &bytes), NVRTC_SUCCESS);
    char *log = test_malloc(bytes);
    assert_int_equal(nvrtcGetProgramLog(program, log), NVRTC_SUCCESS);
    if (refusal ? result == NVRTC_SUCCESS || !strstr(log, refusal) : result != NVRTC_SUCCESS || log[0]) {
        fputs(log, stderr);
        fail_msg("%s: %s", declarations, nvrtcGetErrorString(result));
    }
    test_free(log);
    nvrtcDestroyProgram(&program);
}

static void compile_for_every_team(const char *body) {
    compile("using T = Complex<float>; using Team = Thread;", body, NULL);
    compile("using T = float; using Team = Lanes<3, 64>;", body, NULL);
    compile("using T = double; using Team = Cta<64>;", body, NULL);
}

static void products_lu_qr_and_gtsv_compile(void **state) {
    (void)state;
    const char *body =
        "__shared__ Workspace<Team, T, 3, 6> work;\n"
        "__shared__ Block<T, 3, 3> c;\n"
        "fill(team, c.view(), [](int i, int j) { return T(i + j); });\n"
        "gemm(team, 1, a.adjoint(), b, 1, c.view());\n"
        "copy(team, c.view(), a);\n"
        "trsm<Triangle::upper>(team, a, b);\n"
        "geqrf(team, a, data + 18, work);\n"
        "ormqr<Q::adjoint>(team, a, data + 18, b);\n"
        "numbers[3] = getrf(team, a, numbers, work) + gesv(team, a, b, work) +\n"
        "  geinv(team, a, b, work) + gtsv(team, view<3>(data), view<3>(data), view<3>(data), b);";
    compile_for_every_team(body);
}

static void cholesky_and_its_relatives_compile(void **state) {
    (void)state;
    compile_for_every_team(
        "__shared__ Workspace<Team, T, 3> work;\n"
        "syrk(team, 1, b.adjoint(), 1, a);\n"
        "trmm<Triangle::upper>(team, a, b);\n"
        "potrs(team, a.adjoint(), b);\n"
        "numbers[3] = potrf(team, a.transposed(), work) + poschur<2>(team, a, work) +\n"
        "  posv(team, a, b, work) + poinv(team, a, b, work) + geschur<2>(team, a, numbers, work);");
}

static void determinants_and_pivoted_qr_compile(void **state) {
    (void)state;
    compile_for_every_team("__shared__ Workspace<Team, T, 3> work;\n"
                           "__shared__ PivotWorkspace<T, 3> pivoting;\n"
                           "Determinant<T> det;\n"
                           "shoal::Real<T> rcond;\n"
                           "geqp3(team, a, numbers, data + 18, pivoting);\n"
                           "numbers[3] = gedet(team, a, det, work) + geinvdet(team, a, b, data[21], work) +\n"
                           "  gecond(team, a, b, rcond, work) + gelsy(team, a, b, -1, pivoting);\n"
                           "data[22] = det.value() + det.sign() + T(det.logabs());");
}

static void eigenvalues_and_the_svd_compile(void **state) {
    (void)state;
    compile_for_every_team(
        "__shared__ Workspace<Team, T, 3> work;\n"
        "__shared__ SpectralWorkspace<T, 3> room;\n"
        "__shared__ shoal::Real<T> w[3];\n"
        "numbers[3] = syev(team, a, w, room) + sygv<Job::values>(team, a, b, w, room, work) +\n"
        "  gesvd(team, a, w, b, view<3, 3>(data + 18), room) + gepolar(team, a, b, room);");
}

static void what_cannot_work_is_refused(void **state) {
    (void)state;
    compile("using T = float; using Team = Cta<48>;", "", "must be whole warps");
    compile("using T = float; using Team = Lanes<8, 48>;", "", "need a CTA of whole warps");
    compile("using T = float; using Team = Lanes<8, 32>;", "*numbers = gesv(team, a, b);",
            "needs a Workspace");
    compile(
        "using T = float; using Team = Cta<32>;",
        "__shared__ Workspace<Team, T, 3> work; *numbers = getrf(team, view<30, 30>(data), numbers, work);",
        "too small");
    compile("using T = float; using Team = Thread;", "*numbers = getrf(team, view<17, 2>(data), numbers);",
            "use a larger team");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(products_lu_qr_and_gtsv_compile),
                                       cmocka_unit_test(cholesky_and_its_relatives_compile),
                                       cmocka_unit_test(determinants_and_pivoted_qr_compile),
                                       cmocka_unit_test(eigenvalues_and_the_svd_compile),
                                       cmocka_unit_test(what_cannot_work_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
