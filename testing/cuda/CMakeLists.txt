# How Shoal treats cuBLAS and, on a GPU, its caller's process.

foreach(precision ${SHOAL_PRECISIONS})
  # These are too large for the SIMT runner.
  set(suite ${precision}cublas_products)
  add_executable(test_${suite} test_cublas_products.c)
  shoal_set_precision(test_${suite} ${precision})
  target_link_libraries(test_${suite} PRIVATE shoal_operands_${precision} shoal)
  shoal_add_test(${suite} host COMMAND test_${suite} ENVIRONMENT SHOAL_BACKEND=host)
  shoal_add_test(${suite} gpu COMMAND test_${suite} ENVIRONMENT SHOAL_BACKEND=cuda)
endforeach()

if(NOT SHOAL_WITH_CUDA)
  return()
endif()

# Only such a card hands real doubles to cuBLAS by pointer array.
shoal_add_test(dcublas_products-without-tensor-cores gpu COMMAND test_dcublas_products
  ENVIRONMENT SHOAL_BACKEND=cuda SHOAL_FP64_TENSOR_CORES=off)

target_sources(test_streams PRIVATE pipeline.c)
add_executable(test_guest test_guest.c pipeline.c)
shoal_set_precision(test_guest d)
target_link_libraries(test_guest PRIVATE shoal_operands_d shoal CUDA::cudart ${CMAKE_DL_LIBS})
shoal_add_test(guest gpu COMMAND test_guest ENVIRONMENT SHOAL_BACKEND=cuda)
foreach(suite guest streams dvbatched dvbatched_tridiag dblock_jacobi)
  shoal_add_test(${suite}-without-pools gpu COMMAND test_${suite} ENVIRONMENT SHOAL_BACKEND=cuda SHOAL_MEMORY_POOLS=off)
endforeach()

set(architectures 75 80 86 89 90)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  list(APPEND architectures 100 110 120)
endif()
list(TRANSFORM architectures REPLACE ".+" "--generate-code=arch=compute_\\0,code=sm_\\0")
shoal_add_test(launch_bounds tools COMMAND ${CMAKE_CUDA_COMPILER} -std=c++17 -Werror=all-warnings -fatbin ${architectures}
  -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR}/greedy_bounds.cu)

add_library(early_load OBJECT early_load.cu)
set_target_properties(early_load PROPERTIES CUDA_ARCHITECTURES 90-real)
set(check_waits ${CMAKE_CURRENT_SOURCE_DIR}/check_waits)
shoal_add_test(waits tools COMMAND ${check_waits} $<TARGET_FILE:shoal>)
shoal_add_test(load_before_the_wait faults COMMAND ${check_waits} $<TARGET_OBJECTS:early_load>)
set_tests_properties(faults/load_before_the_wait PROPERTIES
  PASS_REGULAR_EXPRESSION "loads_early: LDG comes before the wait.*2 kernels, 2 faults")

add_library(folded_nan_tests OBJECT folded_nan_tests.cu)
set_target_properties(folded_nan_tests PROPERTIES CUDA_ARCHITECTURES 90-virtual)
set(check_nan_tests ${CMAKE_CURRENT_SOURCE_DIR}/check_nan_tests)
shoal_add_test(nan_tests tools COMMAND ${check_nan_tests} $<TARGET_FILE:shoal>)
shoal_add_test(folded_nan_tests faults COMMAND ${check_nan_tests} $<TARGET_OBJECTS:folded_nan_tests>)
set_tests_properties(faults/folded_nan_tests PROPERTIES PASS_REGULAR_EXPRESSION "4 functions, 3 faults")
set_tests_properties(tools/waits faults/load_before_the_wait tools/nan_tests faults/folded_nan_tests PROPERTIES
  ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${CUDAToolkit_BIN_DIR})
