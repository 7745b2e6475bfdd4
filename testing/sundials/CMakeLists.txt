# The matrix and the solver for SUNDIALS, on each kind of vector that it has.

if(NOT SHOAL_WITH_SUNDIALS OR NOT TARGET SUNDIALS::cvode OR NOT TARGET SUNDIALS::nvecmanyvector)
  shoal_add_skipped_test(sundials "this build has no SUNDIALS with CVODE and its many-vector")
  return()
endif()

add_library(shoal_sundials_vectors STATIC vectors.c)
target_link_libraries(shoal_sundials_vectors PUBLIC shoal::sundials SUNDIALS::nvecserial SUNDIALS::sunlinsolband
  SUNDIALS::sunmatrixband $<TARGET_NAME_IF_EXISTS:SUNDIALS::nvecopenmp> ${SHOAL_SUNDIALS_CORE} m)
add_executable(test_sundials main.c test_algebra.c test_cvode.c)
target_link_libraries(test_sundials PRIVATE shoal_sundials_vectors shoal_suite SUNDIALS::cvode
  SUNDIALS::nvecmanyvector SUNDIALS::sunmatrixdense)
add_executable(bench_sundials bench.c peers.c)
target_link_libraries(bench_sundials PRIVATE shoal_sundials_vectors)

if(SHOAL_WITH_CUDA AND TARGET SUNDIALS::nveccuda)
  target_sources(shoal_sundials_vectors PRIVATE cuda_vectors.cu)
  target_compile_definitions(shoal_sundials_vectors PUBLIC HAS_CUDA_VECTORS)
  target_link_libraries(shoal_sundials_vectors PUBLIC SUNDIALS::nveccuda)
  if(TARGET SUNDIALS::sunlinsolcusolversp)
    target_sources(bench_sundials PRIVATE cuda_peer.cu)
    target_compile_definitions(bench_sundials PRIVATE HAS_CUDA_PEER DISABLE_CUSOLVER_DEPRECATED)
    target_link_libraries(bench_sundials PRIVATE SUNDIALS::sunlinsolcusolversp SUNDIALS::sunmatrixcusparse
      CUDA::cusolver CUDA::cusparse)
  endif()
endif()

shoal_add_test(sundials host COMMAND test_sundials ENVIRONMENT SHOAL_BACKEND=host)
shoal_add_test(sundials-openmp host COMMAND test_sundials ENVIRONMENT SHOAL_BACKEND=host SHOAL_TEST_VECTORS=openmp)
shoal_add_test(sundials gpu COMMAND test_sundials ENVIRONMENT SHOAL_TEST_VECTORS=cuda)
shoal_add_test(bench_sundials tools COMMAND bench_sundials 1000)

set(solved "1000 cells.*y = 0.450")
shoal_expect(sundials_robertson tools STATUS 0 OUTPUT ${solved} COMMAND $<TARGET_FILE:sundials_robertson>)
if(TARGET sundials_robertson_cuda)
  shoal_add_test(sundials_robertson_cuda gpu COMMAND sundials_robertson_cuda)
  set_tests_properties(gpu/sundials_robertson_cuda PROPERTIES PASS_REGULAR_EXPRESSION ${solved}
    SKIP_REGULAR_EXPRESSION "no GPU")
endif()
