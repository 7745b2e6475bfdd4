# Also a project of its own, which uses an installed Shoal as any PETSc program would.
cmake_minimum_required(VERSION 3.22)
project(shoal_petsc_example C)
if(NOT TARGET shoal::petsc)
  find_package(shoal REQUIRED COMPONENTS petsc)
  find_package(MPI REQUIRED)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(PETSC REQUIRED IMPORTED_TARGET PETSc)
endif()

add_executable(petsc_patches petsc_patches.c)
target_link_libraries(petsc_patches PRIVATE shoal::petsc PkgConfig::PETSC MPI::MPI_C)
