# shoal-trials: the benchmark's cases on a static library, in which candidates take the place of a table.

set(SHOAL_CANDIDATES "" CACHE STRING "The object files that scripts/tune has compiled")
mark_as_advanced(SHOAL_CANDIDATES)

add_library(shoal_trial_settings INTERFACE)
target_include_directories(shoal_trial_settings INTERFACE ${PROJECT_SOURCE_DIR}/testing ${PROJECT_SOURCE_DIR}/tools)
target_compile_definitions(shoal_trial_settings INTERFACE BENCH_HAS_CUDA=1)
target_link_libraries(shoal_trial_settings INTERFACE shoal_static shoal_reference shoal_tool_output OpenMP::OpenMP_C
  CUDA::cublas CUDA::cusolver CUDA::cusparse)

add_library(shoal_trial_hook OBJECT candidates.c)
target_link_libraries(shoal_trial_hook PRIVATE shoal_internals)
shoal_set_precision(shoal_trial_hook d)

add_executable(shoal-trials card.cu main.c ../bench/batch_array.c ../bench/cases.c ../bench/gpu_machine.c
  ../bench/machine.c $<TARGET_OBJECTS:shoal_trial_hook> ${SHOAL_CANDIDATES})
include(../routines/sources.cmake)
shoal_add_typed_sources(shoal-trials SOURCES trial.c ../bench/workload.c ${SHOAL_ROUTINE_SOURCES}
  USING shoal_trial_settings)
target_link_libraries(shoal-trials PRIVATE shoal_trial_settings)
set_target_properties(shoal-trials PROPERTIES ENABLE_EXPORTS ON)
