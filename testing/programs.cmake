# The demo, the benchmark the examples and shoal-solve, run as a user runs them.

set(demo $<TARGET_FILE:shoal-demo>)
set(files ${CMAKE_CURRENT_BINARY_DIR}/files)
set(banner "%%MatrixMarket matrix coordinate real general")
file(WRITE ${files}/singular.mtx "${banner}\n7 7 6\n1 1 2\n2 2 3\n3 3 4\n4 5 1\n5 5 1\n7 7 -1\n")
file(WRITE ${files}/hollow.mtx "${banner}\n10002 10002 1\n1 1 1\n")
file(WRITE ${files}/wide.mtx "${banner}\n2 3 1\n1 1 1\n")
file(WRITE ${files}/bad.mtx "${banner}\n2 2 1\n1 3 1\n")

set(solved " +[1-9][0-9]+ +[0-9.]+e-(09|1.) +[0-9.]+  ok\n")
set(passed " +[0-9]+ +[0-9.]+ +[0-9.]+  ok\n")
set(families "dgeqrf +24${passed}dpotrf +24${passed}dposchur +24${passed}dgedet +24${passed}dgelsy +24${passed}dsyev +24${passed}dgesvd +24${passed}")
set(lines "dgtsv CR-PCR +96${passed}dgttrs +96${passed}dgpsv +96${passed}dbtsv 3 x 3 +32${passed}")
shoal_expect(demo tools STATUS 0 OUTPUT "Back end: host.*${families}.*${lines}.*checked passes.*none${solved}point Jacobi +1${solved}block-Jacobi +3${solved}"
  COMMAND ${demo} --elements 6 ENVIRONMENT SHOAL_BACKEND=host)
shoal_expect(demo_with_too_many_elements tools STATUS 2 OUTPUT "from 1 to 100" COMMAND ${demo} --elements 101)
shoal_expect(demo_with_singular_blocks tools STATUS 0 OUTPUT "dgetrs +3 +3 [^\n]*ok .1 singular.*dpotrf +3 +3 [^\n]*ok .2 not definite.*run shoal-solve"
  COMMAND ${demo} ${files}/singular.mtx ENVIRONMENT SHOAL_BACKEND=host)
shoal_expect(demo_with_many_empty_rows tools STATUS 0 OUTPUT "10002 rows.*checked passes"
  COMMAND ${demo} ${files}/hollow.mtx ENVIRONMENT SHOAL_BACKEND=host)
shoal_expect(demo_with_a_wide_matrix tools STATUS 1 OUTPUT "2 x 3.*square" COMMAND ${demo} ${files}/wide.mtx)
shoal_expect(demo_with_a_bad_file tools STATUS 1 OUTPUT "bad.mtx:3:" COMMAND ${demo} ${files}/bad.mtx)

set(bench $<TARGET_FILE:shoal-bench>)
shoal_expect(bench tools STATUS 0 OUTPUT "routine,precision,n,batch,time_us.*getrs-t,s,9,100,.*geinv-mix-skewed,z,64,100,"
  COMMAND ${bench} --backend host --routine getrs-t,geinv-mix-skewed --precision s,z --sizes 9 --batches 100 --csv /dev/stdout)
shoal_expect(bench_of_every_routine tools STATUS 0 OUTPUT "sgetrs-t +5 +6  error.*zgeinv-mix-skewed +64 +6  error"
  COMMAND ${bench} --backend host --check --routine all --precision s,z --sizes 5 --batches 6)
shoal_expect(bench_with_ranges tools STATUS 0 OUTPUT "9/9 +dtrsv +4 +100 "
  COMMAND ${bench} --backend host --routine trsv --sizes 2-4,3 --batches 1-999:x10)
shoal_expect(bench_without_timing tools STATUS 0 OUTPUT "6/6 +dgesv-mix-skewed +64 +9  error 0"
  COMMAND ${bench} --backend host --check --routine gesv,gesv-* --sizes 5 --batches 9)
shoal_expect(bench_with_shapes tools STATUS 0 OUTPUT "dgetrs-7x30 +7 +9  error.*4/4 +dgeqrf-40x3 +3 +9  error"
  COMMAND ${bench} --backend host --check --routine getrs,geqrf --shapes 7x30,40x3 --batches 9)
shoal_expect(bench_with_random_shapes tools STATUS 0 OUTPUT "/81 +sposchur-[0-9]+x[0-9]+ .*sgelsy-[0-9]+x[0-9]+x[0-9]+ .*81/81 +sgepolar-"
  COMMAND ${bench} --backend host --check --precision s --random-shapes 3 --seed 2 --batches 2)
foreach(layout rows batch)
  shoal_expect(bench_by_${layout} tools STATUS 0 OUTPUT "dgemm-by-${layout} +5 +9  error.*dgesv-by-${layout} +5 +9  error"
    COMMAND ${bench} --backend host --check --routine gemm,gesv --sizes 5 --batches 9 --layout ${layout})
endforeach()
shoal_expect(bench_with_a_bad_layout tools STATUS 2 OUTPUT "must be rows or batch" COMMAND ${bench} --layout columns)
shoal_expect(bench_with_too_few_sides tools STATUS 2 OUTPUT "shape 2 does not suit gels, which takes m x n x nrhs"
  COMMAND ${bench} --routine gels --shapes 9x3x1,9x3)
shoal_expect(bench_with_a_wide_q tools STATUS 2 OUTPUT "shape 1 does not suit orgqr"
  COMMAND ${bench} --routine orgqr --shapes 3x9x2)
shoal_expect(bench_with_a_bad_shape tools STATUS 2 OUTPUT "--shapes 4x: expected" COMMAND ${bench} --shapes 4x)
shoal_expect(bench_of_every_gtsv tools STATUS 0 OUTPUT "68/68 +cgtsv-long-pivot +33 +5  error"
  COMMAND ${bench} --backend host --check --routine gtsv* --precision d,c --sizes 1,33 --batches 5)
shoal_expect(bench_of_lines_longer_than_their_pool tools STATUS 0 OUTPUT "2/2 +dgtsv-long-pivot +300000 +3  error"
  COMMAND ${bench} --backend host --check --routine gtsv-long* --sizes 300000 --batches 3)
shoal_expect(bench_accuracy tools STATUS 0 OUTPUT "zgtsv over 36 systems of n = 40.*diffusion.*CR_RD +[0-9]"
  COMMAND ${bench} --backend host --accuracy --precision s,z --sizes 40)
shoal_expect(bench_accuracy_with_a_routine tools STATUS 2 OUTPUT "--accuracy takes only"
  COMMAND ${bench} --accuracy --routine gemm)
shoal_expect(bench_with_too_large_a_case tools STATUS 1 OUTPUT "NOT RUN: it does not fit"
  COMMAND ${bench} --backend host --routine gemm --sizes 2000000000)
shoal_expect(bench_help tools STATUS 0 OUTPUT "--batches LIST" COMMAND ${bench} --help)
shoal_expect(bench_with_a_bad_range tools STATUS 2 OUTPUT "--sizes 9-3: expected" COMMAND ${bench} --sizes 9-3)
shoal_expect(bench_with_a_bad_routine tools STATUS 2 OUTPUT "no routine .gem." COMMAND ${bench} --routine gem)
shoal_expect(bench_with_a_bad_path tools STATUS 1 OUTPUT "cannot write"
  COMMAND ${bench} --backend host --csv ${files}/absent/results.csv)

shoal_add_example_tests(adi_heat "order of convergence [0-9.]+: ok")
shoal_add_example_tests(compact_derivative "orders of convergence [0-9., ]+: ok")
shoal_add_example_tests(multigrid "45000 unknowns: +1?[0-9] iterations, and a top corner moves by -0.4[0-9]+\nthe count grows by [0-3]: ok")
shoal_add_example_tests(principal_stresses "exact rotations and stresses by [^:]*: ok")

shoal_expect(block_jacobi_example tools STATUS 0 OUTPUT "x = .1, 2, 3, 4, 5, 6. after [1-6] iterations"
  COMMAND $<TARGET_FILE:block_jacobi> ENVIRONMENT SHOAL_BACKEND=host)

set(check_solve ${CMAKE_CURRENT_SOURCE_DIR}/support/check_solve $<TARGET_FILE:shoal-solve>)
foreach(group solvers formats automatic_choice penalties right_hand_sides failures options inputs outputs progress installed suitesparse)
  shoal_add_test(solve_${group} tools COMMAND ${check_solve} ${group} ${PROJECT_BINARY_DIR}
    ENVIRONMENT SHOAL_BACKEND=host SHOAL_MATRICES=${SHOAL_MATRICES})
endforeach()
if(SHOAL_WITH_CUDA)
  foreach(group solvers formats automatic_choice penalties right_hand_sides failures suitesparse)
    shoal_add_test(solve_${group} gpu COMMAND ${check_solve} ${group}
      ENVIRONMENT SHOAL_BACKEND=cuda SHOAL_MATRICES=${SHOAL_MATRICES})
  endforeach()
endif()
