# netlib's BLAS and LAPACK testers, sent to Shoal by a preloaded shim. The tests skip without the testers.

# The testers are not built with the sanitizers' runtime.
if(SHOAL_SANITIZE)
  return()
endif()

set(SHOAL_NETLIB_TESTERS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/lapack
  CACHE STRING "Folders with netlib's xblat2?, xblat3?, xlintst? and xeigtst?")

add_library(netlib_options INTERFACE)
target_include_directories(netlib_options INTERFACE
  ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/testing)
# RTLD_NEXT needs _GNU_SOURCE. The callers are in Fortran, so no header declares the routines.
target_compile_definitions(netlib_options INTERFACE _GNU_SOURCE SHOAL_NO_INPUT_MACROS)
target_compile_options(netlib_options INTERFACE -O1 -Wno-missing-prototypes)

add_library(shoal_netlib MODULE shim.c)
target_link_libraries(shoal_netlib PRIVATE netlib_options shoal ${CMAKE_DL_LIBS})
add_library(simt_netlib MODULE shim.c)
target_link_libraries(simt_netlib PRIVATE netlib_options shoal_simt ${CMAKE_DL_LIBS})
shoal_add_typed_sources(shoal_netlib simt_netlib SOURCES band.c blas.c cholesky.c elimination.c pivoted_qr.c qr.c spectra.c
  USING netlib_options)

set(run ${CMAKE_CURRENT_SOURCE_DIR}/run-netlib)
set(shim_and_testers $<TARGET_FILE:shoal_netlib> ${SHOAL_NETLIB_TESTERS})
shoal_add_test(netlib host COMMAND ${run} --size medium ${shim_and_testers} ENVIRONMENT SHOAL_BACKEND=host)
shoal_add_test(netlib simt COMMAND ${run} --size small $<TARGET_FILE:simt_netlib> ${SHOAL_NETLIB_TESTERS}
  ENVIRONMENT SHOAL_BACKEND=cuda)
shoal_add_test(netlib gpu COMMAND ${run} --jobs 4 ${shim_and_testers} ENVIRONMENT SHOAL_BACKEND=cuda)

add_library(idle_solves MODULE idle_solves.c)
target_link_libraries(idle_solves PRIVATE netlib_options)
set(small_run ${run} --size small --precisions d --paths "trsm GE")
shoal_expect(netlib_sees_a_wrong_result faults STATUS 1
  OUTPUT "dtrsm[^\n]*FAILED: the tester reports a failure.*dGE[^\n]*FAILED: the tester reports a failure"
  COMMAND ${CMAKE_COMMAND} -E env SHOAL_BACKEND=host LD_PRELOAD=$<TARGET_FILE:idle_solves>
    ${small_run} ${shim_and_testers})
shoal_expect(netlib_sees_an_absent_shim faults STATUS 1 OUTPUT "dtrsm did not reach Shoal.*dgetrf did not reach Shoal"
  COMMAND ${small_run} $<TARGET_FILE:idle_solves> ${SHOAL_NETLIB_TESTERS})
set_tests_properties(faults/netlib_sees_a_wrong_result faults/netlib_sees_an_absent_shim
  PROPERTIES SKIP_REGULAR_EXPRESSION "but[ \n]+got[ \n]+77")
