# Tests carry one label each: host, simt, gpu, faults or tools. Those labelled gpu skip where there is none.

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(SHOAL_MATRICES ${PROJECT_SOURCE_DIR}/../shared/matrices CACHE PATH
  "SuiteSparse matrices for the tests of the reader and the solvers, which skip without them")

# Hundreds of programs link the SIMT library, so the faster linker is used where there is one.
include(CheckLinkerFlag)
check_linker_flag(C -fuse-ld=lld SHOAL_HAS_LLD)
if(SHOAL_HAS_LLD)
  add_link_options($<$<LINK_LANGUAGE:C,CXX>:-fuse-ld=lld>)
endif()

include(routines/sources.cmake)
add_subdirectory(simt)

add_library(shoal_suite STATIC support/suite.c support/suite_main.c support/tests.c)
target_include_directories(shoal_suite PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(shoal_suite PUBLIC shoal_reference PkgConfig::CMOCKA Threads::Threads)

# shoal_add_test(<name> <label> COMMAND <command>... [ENVIRONMENT <setting>...])
function(shoal_add_test name label)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "COMMAND;ENVIRONMENT")
  add_test(NAME ${label}/${name} COMMAND ${arg_COMMAND})
  # Idle OpenBLAS and OpenMP threads would spin against the other tests.
  set_tests_properties(${label}/${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77 TIMEOUT 900
    ENVIRONMENT "OPENBLAS_NUM_THREADS=1;OMP_WAIT_POLICY=passive;${arg_ENVIRONMENT}")
endfunction()

# Stands in for the tests of a framework that is absent.
function(shoal_add_skipped_test name reason)
  shoal_add_test(${name} host COMMAND sh -c "echo '${name} is skipped: ${reason}' && exit 77")
endfunction()

# shoal_expect(<name> <label> STATUS <exit status> OUTPUT <regex> COMMAND <command>... [ENVIRONMENT <setting>...])
function(shoal_expect name label)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "STATUS;OUTPUT" "COMMAND;ENVIRONMENT")
  shoal_add_test(${name} ${label} ENVIRONMENT ${arg_ENVIRONMENT} COMMAND ${CMAKE_COMMAND} -DSTATUS=${arg_STATUS}
    -DOUTPUT=${arg_OUTPUT} -P ${PROJECT_SOURCE_DIR}/testing/support/expect.cmake -- ${arg_COMMAND})
endfunction()

# Runs an example on the host, where its output must match, and on a GPU if there is one.
function(shoal_add_example_tests name output)
  shoal_expect(${name} tools STATUS 0 OUTPUT "${output}" COMMAND $<TARGET_FILE:${name}> ENVIRONMENT SHOAL_BACKEND=host)
  if(SHOAL_WITH_CUDA)
    shoal_add_test(${name} gpu COMMAND ${name} ENVIRONMENT SHOAL_BACKEND=cuda)
    set_tests_properties(gpu/${name} PROPERTIES SKIP_REGULAR_EXPRESSION "no GPU or no CUDA")
  endif()
endfunction()

# Links one compiled suite with the real library and with the SIMT one, and runs it on every back end.
function(shoal_add_suite name source)
  add_library(suite_${name} OBJECT ${source})
  target_link_libraries(suite_${name} PUBLIC ${ARGN} shoal_suite)
  add_executable(test_${name})
  target_link_libraries(test_${name} PRIVATE suite_${name} ${ARGN} shoal_suite shoal)
  shoal_add_test(${name} host COMMAND test_${name} ENVIRONMENT SHOAL_BACKEND=host)
  shoal_add_test(${name} gpu COMMAND test_${name} ENVIRONMENT SHOAL_BACKEND=cuda SHOAL_TEST_ALL_CASES=1)
  # Only the kernels in double precision have sanitizers.
  if(SHOAL_SANITIZE AND name MATCHES "^[scz]")
    return()
  endif()
  add_executable(simt_${name})
  target_link_libraries(simt_${name} PRIVATE suite_${name} ${ARGN} shoal_suite shoal_simt)
  shoal_add_test(${name} simt COMMAND simt_${name} ENVIRONMENT SHOAL_BACKEND=cuda)
endfunction()

# A dense family's suites are found by their names, so a new one needs no line here.
file(GLOB typed_suites CONFIGURE_DEPENDS suites/*/test_*.c)
list(FILTER typed_suites EXCLUDE REGEX "/suites/(common|sparse|tools)/[^/]*$")
foreach(suite common/test_arguments common/test_careful common/test_huge_blocks common/test_overlap common/test_strips
    common/test_packed common/test_stepped common/test_vbatched
    sparse/test_block_jacobi sparse/test_formats sparse/test_hard_solver sparse/test_operator sparse/test_products
    sparse/test_smoothers sparse/test_solver)
  list(APPEND typed_suites suites/${suite}.c)
endforeach()

shoal_add_suite(arrays suites/common/test_arrays.c)
shoal_add_suite(pointers suites/common/test_pointers.c)
shoal_add_suite(queue suites/common/test_queue.c)
foreach(precision ${SHOAL_PRECISIONS})
  add_library(shoal_operands_${precision} STATIC
    support/generators.c support/gtsv_checks.c support/jacobi_checks.c support/lu_checks.c support/mixed.c
    support/operands.c support/qr_checks.c support/solver_checks.c support/solver_problems.c support/sparse.c
    support/cholesky_checks.c support/line_systems.c support/product_checks.c support/size_sweep.c support/triangles.c
    support/tridiagonals.c support/drawn_call.c support/trial.c ${SHOAL_ROUTINE_SOURCES})
  target_compile_definitions(shoal_operands_${precision} PRIVATE FOR_TESTS=1)
  target_link_libraries(shoal_operands_${precision} PUBLIC shoal_suite)
  shoal_set_precision(shoal_operands_${precision} ${precision})
  foreach(source ${typed_suites})
    string(REGEX REPLACE ".*/test_(.*)\\.c" "${precision}\\1" suite ${source})
    shoal_add_suite(${suite} ${source} shoal_operands_${precision})
    shoal_set_precision(suite_${suite} ${precision})
  endforeach()
endforeach()

# A card with less shared memory and no FP64 tensor cores takes other kernels, and it takes every batch as few.
foreach(suite sgemm dgemm cgemm zgemm dgetrf zgetrf dgesv dgeinv dgeqrf zgeqrf dorgqr dormqr dgels cgels
    sstrips dstrips cstrips zstrips dtridiag dhard_tridiag dband dlines dblock_lines zblock_lines
    dgedet dgelsy dgeqp3 dpotrf dposchur dposv dpoinv ssyrk dsyrk strmm dgeschur dsyev dgesvd dstepped)
  if(TARGET simt_${suite})
    shoal_add_test(${suite}-small-card simt COMMAND simt_${suite}
      ENVIRONMENT SHOAL_BACKEND=cuda SHOAL_SIMT_CARD=small SHOAL_SIMT_SEED=2)
  endif()
endforeach()

foreach(suite matrix_market elasticity)
  add_executable(test_${suite} suites/tools/test_${suite}.c)
  target_link_libraries(test_${suite} PRIVATE shoal_matrix shoal_suite)
  shoal_add_test(${suite} tools COMMAND test_${suite} ENVIRONMENT SHOAL_MATRICES=${SHOAL_MATRICES})
endforeach()

# These take too many iterations for the SIMT runner. So do the solves without a preconditioner for ASan.
foreach(precision d z)
  set(suite ${precision}iterations)
  add_executable(test_${suite} suites/sparse/test_iterations.c)
  shoal_set_precision(test_${suite} ${precision})
  target_link_libraries(test_${suite} PRIVATE shoal_operands_${precision} shoal_matrix shoal)
  set(command test_${suite})
  if(SHOAL_SANITIZE AND precision STREQUAL d)
    list(APPEND command preconditioned*)
  endif()
  shoal_add_test(${suite} host COMMAND ${command} ENVIRONMENT SHOAL_BACKEND=host SHOAL_MATRICES=${SHOAL_MATRICES})
  shoal_add_test(${suite} gpu COMMAND ${command}
    ENVIRONMENT SHOAL_BACKEND=cuda SHOAL_MATRICES=${SHOAL_MATRICES} SHOAL_TEST_ALL_CASES=1)
endforeach()

# shoal_add_gpu_suite(<name> <source> <precision> <library>...) for what only a real GPU can run.
function(shoal_add_gpu_suite name source precision)
  add_executable(test_${name} suites/${source})
  shoal_set_precision(test_${name} ${precision})
  target_link_libraries(test_${name} PRIVATE shoal_operands_${precision} shoal_suite shoal ${ARGN})
  shoal_add_test(${name} gpu COMMAND test_${name} ENVIRONMENT SHOAL_BACKEND=cuda)
endfunction()

if(SHOAL_WITH_CUDA)
  foreach(precision ${SHOAL_PRECISIONS})
    shoal_add_test(${precision}gemm-without-cublas gpu COMMAND test_${precision}gemm
      ENVIRONMENT SHOAL_BACKEND=cuda SHOAL_CUBLAS=off)
    shoal_add_gpu_suite(${precision}many common/test_many.c ${precision})
  endforeach()
  shoal_add_gpu_suite(large common/test_large.c d)
  shoal_add_gpu_suite(scale common/test_scale.c s)
  shoal_add_gpu_suite(streams common/test_streams.c d CUDA::cudart)
  shoal_add_gpu_suite(packed_graph common/test_packed_graph.c d CUDA::cudart)
  shoal_add_gpu_suite(sparse_streams sparse/test_sparse_streams.c d CUDA::cudart)
endif()

add_executable(test_header suites/common/test_header.cpp)
target_link_libraries(test_header PRIVATE shoal)
shoal_add_test(header tools COMMAND test_header)
add_subdirectory(api)
add_subdirectory(install)
add_subdirectory(fortran)
add_subdirectory(python)

include(programs.cmake)
include(bench/tests.cmake)
include(bench/sparse/tests.cmake)
add_subdirectory(petsc)
add_subdirectory(sundials)
add_subdirectory(mfem)
# Planted faults try the suites, which sanitizers do not change. Nor do they see complex kernels.
if(NOT SHOAL_SANITIZE)
  add_subdirectory(faults)
  add_subdirectory(fewer_classes)
endif()
add_subdirectory(tuning/table)
add_subdirectory(fuzz)
add_subdirectory(netlib)
add_subdirectory(stress)
add_subdirectory(host)
add_subdirectory(cuda)
add_subdirectory(device)
