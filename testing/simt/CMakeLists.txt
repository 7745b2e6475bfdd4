# libshoal_simt: the whole library, with its kernels compiled as plain C++ for the SIMT runner.

find_path(SHOAL_BOOST_INCLUDE_DIR boost/context/fiber.hpp REQUIRED)
find_library(SHOAL_BOOST_CONTEXT boost_context REQUIRED)

# This folder comes first, so that kernels get the twins of hardware.cuh and kernel_entry.cuh.
add_library(shoal_simt_runner STATIC runner.cpp)
target_include_directories(shoal_simt_runner PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(shoal_simt_runner SYSTEM PRIVATE ${SHOAL_BOOST_INCLUDE_DIR})
target_link_libraries(shoal_simt_runner PRIVATE ${SHOAL_BOOST_CONTEXT})

add_library(shoal_simt_internals INTERFACE)
target_compile_definitions(shoal_simt_internals INTERFACE SHOAL_HAS_GPU_KERNELS=1)
target_link_libraries(shoal_simt_internals INTERFACE shoal_simt_runner shoal_internals)

# More optimisation costs more time in compiling than it saves in running.
set(options -O1)
# Without the instruction, each fused product is a call.
include(CheckCSourceRuns)
if(NOT CMAKE_CROSSCOMPILING)
  check_c_source_runs("int main(void) { return !__builtin_cpu_supports(\"fma\"); }" SHOAL_SIMT_HAS_FMA)
endif()
if(SHOAL_SIMT_HAS_FMA)
  list(APPEND options -mfma -ffp-contract=off)
endif()
# Kernels form addresses outside a block for accesses that they then skip, and an empty block may be NULL.
# The other checks left out double the time to compile, and ASan finds null pointers and overruns anyway.
if(SHOAL_SANITIZE)
  list(APPEND options -fno-sanitize=pointer-overflow,null,vptr,object-size -fno-sanitize-address-use-after-scope)
endif()
set(SHOAL_SIMT_OPTIONS ${options} PARENT_SCOPE)
set_source_files_properties(${SHOAL_KERNEL_SOURCES} PROPERTIES LANGUAGE CXX)
shoal_select_tuning(${PROJECT_SOURCE_DIR}/src/tuned/table.cu "${SHOAL_TUNING}")
add_library(shoal_simt STATIC gpu_simt.cpp ${SHOAL_CORE_SOURCES})
shoal_add_typed_sources(shoal_simt ${SHOAL_TYPED_SOURCES} USING shoal_simt_internals)
target_link_libraries(shoal_simt PRIVATE shoal_simt_internals Threads::Threads m)
# Sanitizers make the kernels three times as slow to build. They check double precision, which shares its source
# with the others. Those are linked only for the few tests that take every precision, so they are not optimised.
foreach(precision ${SHOAL_PRECISIONS})
  set(kernel_options ${options})
  if(SHOAL_SANITIZE AND NOT precision STREQUAL d)
    set(kernel_options -fno-sanitize=all -O0 -g0)
  endif()
  target_compile_options(shoal_simt_${precision} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${kernel_options}>")
endforeach()
