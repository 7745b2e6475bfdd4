# Also a project of its own, which uses an installed Shoal as any consumer would.
cmake_minimum_required(VERSION 3.22)
project(shoal_examples C)
if(NOT TARGET shoal::shoal)
  include(CheckLanguage)
  check_language(Fortran)
  if(CMAKE_Fortran_COMPILER)
    enable_language(Fortran)
  endif()
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    enable_language(CUDA)
  endif()
  find_package(shoal REQUIRED COMPONENTS static OPTIONAL_COMPONENTS fortran)
endif()

add_executable(first_solve first_solve.c)
target_link_libraries(first_solve PRIVATE shoal::shoal)

add_executable(first_solve_static first_solve.c)
target_link_libraries(first_solve_static PRIVATE shoal::shoal_static)

# The programs of docs/tutorial.md.
foreach(program batched_solve condensed_element preconditioned_solve)
  add_executable(${program} ${program}.c)
  target_link_libraries(${program} PRIVATE shoal::shoal)
endforeach()

add_executable(adi_heat adi_heat.c)
target_link_libraries(adi_heat PRIVATE shoal::shoal m)

add_executable(compact_derivative compact_derivative.c)
target_link_libraries(compact_derivative PRIVATE shoal::shoal m)

add_executable(block_jacobi block_jacobi.c)
target_link_libraries(block_jacobi PRIVATE shoal::shoal)

add_executable(multigrid multigrid.c)
target_link_libraries(multigrid PRIVATE shoal::shoal m)

add_executable(static_condensation static_condensation.c)
target_link_libraries(static_condensation PRIVATE shoal::shoal m)

add_executable(principal_stresses principal_stresses.c)
target_link_libraries(principal_stresses PRIVATE shoal::shoal m)

# Shoal has found the toolkit if it was built with CUDA.
if(TARGET CUDA::cudart_static)
  add_executable(cuda_graph cuda_graph.c)
  target_link_libraries(cuda_graph PRIVATE shoal::shoal CUDA::cudart_static m)
endif()

if(CMAKE_CUDA_COMPILER_LOADED)
  add_executable(fused_condensation fused_condensation.cu)
  target_link_libraries(fused_condensation PRIVATE shoal::device)
endif()

if(TARGET shoal::fortran)
  add_executable(fortran_solve fortran_solve.f90)
  target_link_libraries(fortran_solve PRIVATE shoal::fortran)
endif()
