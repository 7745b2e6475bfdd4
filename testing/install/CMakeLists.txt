# Each way to get Shoal, tried from outside the checkout, and the examples that a new user starts from.

shoal_add_test(readme_sample tools COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_readme ${PROJECT_SOURCE_DIR})
if(SHOAL_PYTHON)
  shoal_add_test(readme_sample python
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_readme_python ${PROJECT_SOURCE_DIR} ${Python_EXECUTABLE}
    ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/bindings/python/packages)
endif()

set(check_tutorial ${CMAKE_CURRENT_SOURCE_DIR}/check_tutorial ${PROJECT_SOURCE_DIR}
  $<TARGET_FILE:batched_solve> $<TARGET_FILE:condensed_element> $<TARGET_FILE:preconditioned_solve>)
shoal_add_test(tutorial tools COMMAND ${check_tutorial} ENVIRONMENT SHOAL_BACKEND=host)
if(SHOAL_WITH_CUDA)
  shoal_add_test(tutorial gpu COMMAND ${check_tutorial} ENVIRONMENT SHOAL_BACKEND=cuda)
  set_tests_properties(gpu/tutorial PROPERTIES SKIP_REGULAR_EXPRESSION "no GPU or no CUDA")
endif()

shoal_add_example_tests(static_condensation "exact solution by [^:]*: ok")
if(SHOAL_WITH_CUDA)
  shoal_add_test(cuda_graph gpu COMMAND cuda_graph)
endif()

# A sanitized library does not link with plain consumers.
if(SHOAL_SANITIZE OR NOT SHOAL_INSTALL)
  return()
endif()

# Other compilers and flags give other sizes.
if(CMAKE_BUILD_TYPE STREQUAL Release AND CMAKE_CUDA_ARCHITECTURES MATCHES "^(75|80|90|120)$"
    AND CMAKE_CUDA_COMPILER_VERSION MATCHES "^13\\.0\\."
    AND CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION MATCHES "^12\\."
    AND "${CMAKE_C_FLAGS}${CMAKE_CUDA_FLAGS}" MATCHES "^ *$")
  shoal_add_test(library_size tools COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_size $<TARGET_FILE:shoal>)
else()
  shoal_add_test(library_size tools
    COMMAND sh -c "echo 'Skipped: the limit is for a plain release for one of sm_75, 80, 90 and 120, by CUDA 13.0 and GCC 12.' && exit 77")
endif()

set(ways exports find_package pkg_config fetch_content archive deb)
set(tools CMAKE_GENERATOR=${CMAKE_GENERATOR} CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER})
if(SHOAL_WITH_CUDA)
  cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH toolkit)
  list(APPEND tools CUDAToolkit_ROOT=${toolkit} CUDACXX=${CMAKE_CUDA_COMPILER})
  list(APPEND ways device oldest_cmake)
endif()
if(SHOAL_WITH_FORTRAN)
  list(APPEND ways fortran)
  list(APPEND tools FC=${CMAKE_Fortran_COMPILER})
else()
  list(APPEND tools FC=)
  shoal_add_test(install_fortran tools COMMAND sh -c "echo 'Skipped: this build has no Fortran.' && exit 77")
endif()
foreach(way ${ways})
  shoal_add_test(install_${way} tools ENVIRONMENT ${tools}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_${way} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
endforeach()

set(check_framework ${CMAKE_CURRENT_SOURCE_DIR}/check_framework ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
if(TARGET sundials_robertson)
  shoal_add_test(install_sundials tools ENVIRONMENT ${tools}
    COMMAND ${check_framework} sundials sundials_robertson -DSUNDIALS_DIR=${SUNDIALS_DIR})
endif()
if(TARGET mfem_dg_mass)
  shoal_add_test(install_mfem tools ENVIRONMENT ${tools}
    COMMAND ${check_framework} mfem mfem_dg_mass -DMFEM_INCLUDE_DIR=${MFEM_INCLUDE_DIR} -DMFEM_LIBRARY=${MFEM_LIBRARY})
endif()
