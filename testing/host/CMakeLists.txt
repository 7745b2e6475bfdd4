# What only the host back end has: vector levels, groups of blocks in lanes, large products, and threads in
# the caller's process.

add_executable(at_level at_level.c)

# host_test(<program> <level>) is skipped where the processor lacks the level.
function(host_test program level)
  shoal_add_test(${program}-${level} host COMMAND at_level ${level} $<TARGET_FILE:test_${program}>
    ENVIRONMENT SHOAL_BACKEND=host)
endfunction()

function(host_suite name precision source)
  add_executable(test_${name} ${source})
  shoal_set_precision(test_${name} ${precision})
  target_compile_options(test_${name} PRIVATE -O1)
  target_link_libraries(test_${name} PRIVATE shoal_operands_${precision} shoal_suite shoal)
endfunction()

foreach(precision ${SHOAL_PRECISIONS})
  foreach(suite lanes eigen_lanes large_products)
    host_suite(${precision}${suite} ${precision} test_${suite}.c)
    foreach(level baseline avx2 avx512)
      host_test(${precision}${suite} ${level})
    endforeach()
  endforeach()
endforeach()
shoal_expect(library_outlives_dlclose tools STATUS 0 OUTPUT NODELETE COMMAND ${CMAKE_READELF} -d $<TARGET_FILE:shoal>)
foreach(suite process fp_modes)
  host_suite(d${suite} d test_${suite}.c)
  target_link_libraries(test_d${suite} PRIVATE OpenMP::OpenMP_C)
  shoal_add_test(d${suite} host COMMAND test_d${suite} ENVIRONMENT SHOAL_BACKEND=host)
endforeach()

add_executable(first_call_in_child first_call_in_child.c)
target_include_directories(first_call_in_child PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(first_call_in_child PRIVATE OpenMP::OpenMP_C ${CMAKE_DL_LIBS})
add_dependencies(first_call_in_child shoal)
foreach(parent loaded-early loaded-late no-region)
  shoal_add_test(first_call_in_child-${parent} host COMMAND first_call_in_child $<TARGET_FILE:shoal> ${parent}
    ENVIRONMENT SHOAL_BACKEND=host)
endforeach()

shoal_expect(bad_vector_level tools STATUS 1 OUTPUT "SHOAL_HOST_SIMD is .sse., but must be baseline, avx2 or avx512"
  COMMAND $<TARGET_FILE:test_dlanes> the_level_* ENVIRONMENT SHOAL_BACKEND=host SHOAL_HOST_SIMD=sse)

# The other suites run at the processor's best level. Here the lower ones meet them too, in a precision each,
# and meet the stress test in all four.
if(NOT SHOAL_SANITIZE)
  foreach(suite gemm gemv trsv trsm getrf getrs gesv geinv geqrf orgqr ormqr gels hard_tridiag
      syrk trmm geschur potrf potrs posv poinv poschur gecond geqp3 gelsy)
    host_test(d${suite} avx2)
    host_test(c${suite} baseline)
  endforeach()
endif()
foreach(level baseline avx2)
  shoal_add_test(stress-${level} host ENVIRONMENT SHOAL_BACKEND=host
    COMMAND at_level ${level} $<TARGET_FILE:test_stress> --cases $<IF:$<BOOL:${SHOAL_SANITIZE}>,300,2000> --largest 70)
endforeach()
