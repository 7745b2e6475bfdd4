# The Fortran module: against the C headers, with the library, and in its example.

if(SHOAL_WITH_FORTRAN AND CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
  shoal_add_test(fortran_against_headers tools ENVIRONMENT CC=${CMAKE_C_COMPILER} FC=${CMAKE_Fortran_COMPILER}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_against_headers ${PROJECT_SOURCE_DIR})
else()
  shoal_add_test(fortran_against_headers tools COMMAND sh -c "echo 'Skipped: this build has no gfortran.' && exit 77")
endif()

if(NOT SHOAL_WITH_FORTRAN)
  shoal_add_test(fortran host COMMAND sh -c "echo 'Skipped: this build has no Fortran.' && exit 77")
  return()
endif()

add_executable(test_fortran test_module.f90)
target_link_libraries(test_fortran PRIVATE shoal::fortran)
shoal_add_test(fortran host COMMAND test_fortran)
foreach(topic packed grid)
  add_executable(test_fortran_${topic} test_${topic}.f90)
  target_link_libraries(test_fortran_${topic} PRIVATE shoal::fortran)
  shoal_add_test(fortran_${topic} host COMMAND test_fortran_${topic})
endforeach()
shoal_add_example_tests(fortran_solve "host arrays[^\n]*: ok\nqueue memory[^\n]*: ok")
