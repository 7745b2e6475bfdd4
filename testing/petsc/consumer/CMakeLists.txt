# A project of its own, which uses an installed shoal::petsc as any PETSc program would.
cmake_minimum_required(VERSION 3.22)
project(shoal_petsc_consumer C)
find_package(shoal REQUIRED COMPONENTS petsc)
find_package(MPI REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(PETSC REQUIRED IMPORTED_TARGET PETSc)

add_executable(linked_solve solve.c ../problem.c)
target_compile_definitions(linked_solve PRIVATE REGISTERS_SHOAL)
target_link_libraries(linked_solve PRIVATE shoal::petsc PkgConfig::PETSC MPI::MPI_C)
