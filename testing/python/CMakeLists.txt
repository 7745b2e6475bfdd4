# Each of the package's tests skips for an array library, or a GPU, that is absent.

if(NOT SHOAL_PYTHON)
  shoal_add_test(package python COMMAND sh -c "echo 'Skipped: SHOAL_PYTHON is off.' && exit 77")
  return()
endif()

foreach(suite dense exchange jax lines lists lowlevel numpy_suite sparse streams torch)
  shoal_add_test(${suite} python
    COMMAND ${Python_EXECUTABLE} -B -m pytest -q -rs ${CMAKE_CURRENT_SOURCE_DIR}/test_${suite}.py
    ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/bindings/python/packages)
  set_tests_properties(python/${suite} PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in")
endforeach()
shoal_add_test(wheel python COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_wheel ${PROJECT_SOURCE_DIR} ${Python_EXECUTABLE})
set_tests_properties(python/wheel PROPERTIES PROCESSORS 2)
