# Also a project of its own, which uses an installed Shoal as any consumer would.
cmake_minimum_required(VERSION 3.22)
project(shoal_examples C)
if(NOT TARGET shoal::shoal)
  find_package(shoal REQUIRED COMPONENTS static)
endif()

add_executable(first_solve first_solve.c)
target_link_libraries(first_solve PRIVATE shoal::shoal)

add_executable(first_solve_static first_solve.c)
target_link_libraries(first_solve_static PRIVATE shoal::shoal_static)

add_executable(adi_heat adi_heat.c)
target_link_libraries(adi_heat PRIVATE shoal::shoal m)

add_executable(block_jacobi block_jacobi.c)
target_link_libraries(block_jacobi PRIVATE shoal::shoal)
