add_library(shoal_bench_settings INTERFACE)
target_include_directories(shoal_bench_settings INTERFACE ${PROJECT_SOURCE_DIR}/testing)
target_compile_definitions(shoal_bench_settings INTERFACE BENCH_HAS_CUDA=$<BOOL:${SHOAL_WITH_CUDA}>)
target_link_libraries(shoal_bench_settings INTERFACE shoal shoal_matrix shoal_reference OpenMP::OpenMP_C)

include(../routines/sources.cmake)
add_executable(shoal-bench batch_array.c cases.c fit.c machine.c main.c options.c report.c shapes.c sweep.c
  sparse/cases.c sparse/patterns.c sparse/problem.c)
set_source_files_properties(shapes.c PROPERTIES COMPILE_DEFINITIONS SHOAL_PRECISION_D)
set(typed_sources accuracy.c call_cost.c measure.c stepped.c mix.c workload.c ${SHOAL_ROUTINE_SOURCES}
  sparse/checks.c sparse/jacobi.c sparse/matrices.c sparse/products.c sparse/solvers.c sparse/sparse_workload.c)
if(SHOAL_WITH_CUDA)
  target_sources(shoal-bench PRIVATE gpu_empty.cu gpu_machine.c sparse/gpu_extract.cu sparse/gpu_memory.c)
  list(APPEND typed_sources staging.c sparse/gpu_cg.c sparse/gpu_inverses.c sparse/gpu_product.c)
  target_link_libraries(shoal_bench_settings INTERFACE CUDA::cudart CUDA::cublas CUDA::cusolver CUDA::cusparse
    Threads::Threads)
  # The kernels must register with the runtime that the C files call.
  set_target_properties(shoal-bench PROPERTIES CUDA_RUNTIME_LIBRARY Shared)
endif()
shoal_add_typed_sources(shoal-bench SOURCES ${typed_sources} USING shoal_bench_settings)
target_link_libraries(shoal-bench PRIVATE shoal_bench_settings shoal_tool_output)

if(SHOAL_WITH_CUDA)
  add_executable(shoal-bench-fused fused.cu gpu_machine.c machine.c)
  target_link_libraries(shoal-bench-fused PRIVATE shoal_bench_settings shoal::device)
  set_target_properties(shoal-bench-fused PROPERTIES CUDA_RUNTIME_LIBRARY Shared)
endif()
