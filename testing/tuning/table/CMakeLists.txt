# The suites on the SIMT runner with a table, whose object takes the place of the library's own. And scripts/tune.

set(table_source ${PROJECT_SOURCE_DIR}/src/tuned/table.cu)
set_source_files_properties(${table_source} PROPERTIES LANGUAGE CXX)
shoal_select_tuning(${table_source} ${CMAKE_CURRENT_SOURCE_DIR}/sample.inc)
add_library(shoal_sample_table OBJECT ${table_source})
shoal_set_precision(shoal_sample_table d)
target_compile_options(shoal_sample_table PRIVATE ${SHOAL_SIMT_OPTIONS})
target_include_directories(shoal_sample_table PRIVATE ../../simt)
target_link_libraries(shoal_sample_table PRIVATE shoal_simt_internals)

foreach(routine gemm getrf gesv geinv potrf geqrf gtsv)
  string(REPLACE gtsv tridiag suite d${routine})
  string(TOUPPER TUNED_${routine} witnessed)
  add_executable(tuned_${suite} witness.c $<TARGET_OBJECTS:shoal_sample_table>)
  shoal_set_precision(tuned_${suite} d)
  target_compile_definitions(tuned_${suite} PRIVATE WITNESSED=${witnessed})
  target_link_options(tuned_${suite} PRIVATE LINKER:--wrap=shoal_drun_tuned_row)
  target_link_libraries(tuned_${suite} PRIVATE suite_${suite} shoal_operands_d shoal_suite shoal_simt shoal_internals)
  shoal_add_test(tuned-${suite} simt COMMAND tuned_${suite} every_size* ENVIRONMENT SHOAL_BACKEND=cuda)
endforeach()

find_program(tuner_python python3 NO_CACHE)
if(tuner_python)
  shoal_add_test(tune tools COMMAND ${tuner_python} -B ${CMAKE_CURRENT_SOURCE_DIR}/../test_tune.py
    ENVIRONMENT SHOAL_BUILD=${PROJECT_BINARY_DIR})
else()
  shoal_add_skipped_test(tune "there is no python3")
endif()
