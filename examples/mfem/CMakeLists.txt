# Also a project of its own, which uses an installed Shoal as any MFEM program would. MFEM_ROOT names MFEM's prefix.
cmake_minimum_required(VERSION 3.22)
project(shoal_mfem_example CXX)
if(NOT TARGET shoal::mfem)
  find_package(shoal REQUIRED COMPONENTS mfem)
  set(need REQUIRED)
endif()

# An MFEM that was built with make has no files for find_package, so this looks for its shared library.
find_path(MFEM_INCLUDE_DIR mfem/linalg/batched/batched.hpp HINTS ${MFEM_ROOT} ENV MFEM_ROOT PATH_SUFFIXES include ${need})
find_library(MFEM_LIBRARY libmfem.so HINTS ${MFEM_ROOT} ENV MFEM_ROOT PATH_SUFFIXES lib ${need})
if(NOT MFEM_INCLUDE_DIR OR NOT MFEM_LIBRARY)
  return()
endif()
add_library(found_mfem INTERFACE IMPORTED GLOBAL)
target_include_directories(found_mfem INTERFACE ${MFEM_INCLUDE_DIR})
target_link_libraries(found_mfem INTERFACE ${MFEM_LIBRARY})

add_executable(mfem_dg_mass mfem_dg_mass.cpp)
target_link_libraries(mfem_dg_mass PRIVATE shoal::mfem found_mfem)
