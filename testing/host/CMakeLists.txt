# What only the host back end has: vector levels, groups of blocks in lanes, and a private OpenBLAS.

add_executable(at_level at_level.c)

# host_test(<program> <level> <setting>...) is skipped where the processor lacks the level.
function(host_test program level)
  shoal_add_test(${program}-${level} host COMMAND at_level ${level} $<TARGET_FILE:test_${program}>
    ENVIRONMENT SHOAL_BACKEND=host ${ARGN})
endfunction()

function(host_suite name precision source)
  add_executable(test_${name} ${source})
  shoal_set_precision(test_${name} ${precision})
  target_compile_options(test_${name} PRIVATE -O1)
  target_link_libraries(test_${name} PRIVATE shoal_operands_${precision} shoal_suite shoal)
endfunction()

foreach(precision ${SHOAL_PRECISIONS})
  host_suite(${precision}lanes ${precision} test_lanes.c)
  foreach(level baseline avx2 avx512)
    host_test(${precision}lanes ${level})
  endforeach()
  host_suite(${precision}openblas ${precision} test_openblas.c)
  shoal_add_test(${precision}openblas host COMMAND test_${precision}openblas ENVIRONMENT SHOAL_BACKEND=host)
endforeach()
shoal_add_test(dopenblas-off host COMMAND test_dopenblas ENVIRONMENT SHOAL_BACKEND=host SHOAL_OPENBLAS=off)
foreach(off OFF 0)
  shoal_add_test(dopenblas-set-to-${off} host COMMAND test_dopenblas the_users_*
    ENVIRONMENT SHOAL_BACKEND=host SHOAL_OPENBLAS=${off})
endforeach()
shoal_expect(bad_openblas_switch tools STATUS 1 OUTPUT "SHOAL_OPENBLAS is .never., but must be on, off, 1 or 0"
  COMMAND $<TARGET_FILE:test_dopenblas> small_* ENVIRONMENT SHOAL_BACKEND=host SHOAL_OPENBLAS=never)
shoal_expect(library_outlives_dlclose tools STATUS 0 OUTPUT NODELETE COMMAND ${CMAKE_READELF} -d $<TARGET_FILE:shoal>)
host_suite(dprocess d test_process.c)
target_link_libraries(test_dprocess PRIVATE OpenMP::OpenMP_C)
shoal_add_test(dprocess host COMMAND test_dprocess ENVIRONMENT SHOAL_BACKEND=host)
shoal_expect(bad_vector_level tools STATUS 1 OUTPUT "SHOAL_HOST_SIMD is .sse., but must be baseline, avx2 or avx512"
  COMMAND $<TARGET_FILE:test_dlanes> the_level_* ENVIRONMENT SHOAL_BACKEND=host SHOAL_HOST_SIMD=sse)

# The other suites run at the processor's best level. Here the lower ones meet them too, in a precision each and
# without OpenBLAS, and meet the stress test in all four.
if(NOT SHOAL_SANITIZE)
  foreach(suite gemm gemv trsv trsm getrf getrs gesv geinv geqrf orgqr ormqr gels hard_tridiag)
    host_test(d${suite} avx2 SHOAL_OPENBLAS=off)
    host_test(c${suite} baseline SHOAL_OPENBLAS=off)
  endforeach()
endif()
foreach(level baseline avx2)
  shoal_add_test(stress-${level} host ENVIRONMENT SHOAL_BACKEND=host
    COMMAND at_level ${level} $<TARGET_FILE:test_stress> --cases $<IF:$<BOOL:${SHOAL_SANITIZE}>,300,2000> --largest 70)
endforeach()
