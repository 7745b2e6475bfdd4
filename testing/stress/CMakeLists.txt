# The stress test and the test of allocation failures, which share their random cases.

add_library(stress_options INTERFACE)
target_include_directories(stress_options INTERFACE ${PROJECT_SOURCE_DIR}/testing)
target_compile_definitions(stress_options INTERFACE SHOAL_NO_INPUT_MACROS FOR_TESTS=1)
target_compile_options(stress_options INTERFACE -O1 "SHELL:-include stress/thread_random.h")
# The support code also has functions that need the rest of suite.c, and that these programs never call.
target_compile_options(stress_options INTERFACE -ffunction-sections)
target_link_options(stress_options INTERFACE LINKER:--gc-sections)
# Only cmocka's header is used, through suite.h.
target_link_libraries(stress_options INTERFACE shoal_reference PkgConfig::CMOCKA Threads::Threads)

# The suites' support code has the same names in every precision. So each precision's objects are joined into one,
# which keeps two global symbols.
set(support drawn_call.c generators.c lu_checks.c operands.c qr_checks.c tridiagonals.c
  cholesky_checks.c line_systems.c triangles.c)
list(TRANSFORM support PREPEND ${PROJECT_SOURCE_DIR}/testing/support/)
add_library(stress_cases STATIC arena.c cases.c)
target_link_libraries(stress_cases PUBLIC stress_options)
foreach(precision ${SHOAL_PRECISIONS})
  set(parts stress_calls_${precision})
  add_library(${parts} OBJECT ${SHOAL_ROUTINE_SOURCES} ${support})
  target_link_libraries(${parts} PRIVATE stress_options)
  shoal_set_precision(${parts} ${precision})
  add_custom_command(OUTPUT ${parts}.o DEPENDS ${parts} $<TARGET_OBJECTS:${parts}> COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_LINKER} -r -o ${parts}.o $<TARGET_OBJECTS:${parts}>
    COMMAND ${CMAKE_OBJCOPY} --keep-global-symbol=${precision}_prepare_case
      --keep-global-symbol=${precision}_routines ${parts}.o)
  target_sources(stress_cases PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${parts}.o)
endforeach()

add_library(stress_main OBJECT plans.c stress.c)
target_link_libraries(stress_main PRIVATE stress_options)
add_executable(test_stress)
target_link_libraries(test_stress PRIVATE stress_main stress_cases shoal)
if(SHOAL_WITH_CUDA)
  target_sources(test_stress PRIVATE streams_cuda.c)
  target_link_libraries(test_stress PRIVATE CUDA::cudart)
else()
  target_sources(test_stress PRIVATE streams_absent.c)
endif()
add_executable(simt_stress streams_absent.c)
target_link_libraries(simt_stress PRIVATE stress_main stress_cases shoal_simt)

if(SHOAL_SANITIZE)
  set(host_cases --cases 500)
  set(simt_cases --cases 100 --largest 50 --spectral 40)
else()
  set(host_cases --cases 4000)
  set(simt_cases --cases 1000 --largest 140 --spectral 40)
endif()
shoal_add_test(stress host COMMAND test_stress ${host_cases} ENVIRONMENT SHOAL_BACKEND=host)
shoal_add_test(stress simt COMMAND simt_stress ${simt_cases} --threads 2 ENVIRONMENT SHOAL_BACKEND=cuda)
shoal_add_test(stress gpu COMMAND test_stress --cases 100000 --threads 16 ENVIRONMENT SHOAL_BACKEND=cuda)
if(TARGET idle_solves)
  shoal_expect(stress_sees_a_wrong_result faults STATUS 1
    OUTPUT "replay with --seed 1 --first [0-9]+ [^\n]*\n +d(trsm|getrs)_strided.*has the ratio"
    COMMAND ${CMAKE_COMMAND} -E env SHOAL_BACKEND=host LD_PRELOAD=$<TARGET_FILE:idle_solves>
      $<TARGET_FILE:test_stress> --cases 4000 --largest 8)
  add_library(endless_call MODULE endless_call.c)
  target_link_libraries(endless_call PRIVATE netlib_options)
  shoal_expect(stress_sees_a_hang faults STATUS 1 OUTPUT "HUNG: replay with --seed 1 --first [0-9]+ "
    COMMAND ${CMAKE_COMMAND} -E env SHOAL_BACKEND=host LD_PRELOAD=$<TARGET_FILE:endless_call>
      $<TARGET_FILE:test_stress> --cases 3000 --largest 8 --patience 1)
endif()
shoal_expect(stress_with_a_bad_count tools STATUS 2 OUTPUT "--cases needs a whole number"
  COMMAND $<TARGET_FILE:test_stress> --cases 1e5)

add_library(allocations OBJECT allocations.c dense_allocations.c failing_heap.c sparse_allocations.c)
target_link_libraries(allocations PRIVATE stress_options)
target_link_options(allocations INTERFACE LINKER:--wrap=malloc,--wrap=calloc,--wrap=aligned_alloc,--wrap=free)
add_executable(test_allocations)
target_link_libraries(test_allocations PRIVATE allocations stress_cases shoal_static)
add_executable(simt_allocations)
target_link_libraries(simt_allocations PRIVATE allocations stress_cases shoal_simt)
shoal_add_test(allocations host COMMAND test_allocations ENVIRONMENT SHOAL_BACKEND=host)
shoal_add_test(allocations simt COMMAND simt_allocations ENVIRONMENT SHOAL_BACKEND=cuda SHOAL_SIMT_CARD=small)
