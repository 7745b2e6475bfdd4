# Proof that the suites can fail. Each test plants one fault in a copy of a kernel header, runs a suite on the SIMT
# runner with it, and passes only if the suite catches it and says why.

set_source_files_properties(${SHOAL_KERNEL_SOURCES} PROPERTIES LANGUAGE CXX)

function(plant_fault name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FAMILY;ROUTINE;HEADER;REPLACE;WITH;TEST;CAUGHT_AS" "")
  if(NOT arg_ROUTINE)
    set(arg_ROUTINE ${arg_FAMILY})
  endif()
  find_file(original ${arg_HEADER} PATHS ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include
    NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${original})
  file(READ ${original} sound)
  string(REPLACE "${arg_REPLACE}" "${arg_WITH}" faulty "${sound}")
  if(faulty STREQUAL sound)
    message(FATAL_ERROR "Cannot plant ${name}: ${arg_HEADER} no longer contains \"${arg_REPLACE}\"")
  endif()
  # A fault that moves to another header must not find its old copy.
  cmake_path(GET arg_HEADER STEM stem)
  set(overlay ${CMAKE_CURRENT_BINARY_DIR}/planted/${name}-${stem})
  file(CONFIGURE OUTPUT ${overlay}/${arg_HEADER} CONTENT "${faulty}" @ONLY)

  # The linker takes this routine's kernels from here and the rest from the library.
  add_executable(fault_${name} ${PROJECT_SOURCE_DIR}/src/${arg_FAMILY}/${arg_ROUTINE}_cuda.cu)
  shoal_set_precision(fault_${name} d)
  target_include_directories(fault_${name} PRIVATE ${overlay} ../simt)
  target_compile_options(fault_${name} PRIVATE -O0 -w)
  target_link_libraries(fault_${name} PRIVATE
    suite_d${arg_ROUTINE} shoal_operands_d shoal_suite shoal_simt shoal_simt_internals)
  shoal_expect(${name} faults STATUS 1 OUTPUT ${arg_CAUGHT_AS}
    COMMAND $<TARGET_FILE:fault_${name}> ${arg_TEST} ENVIRONMENT SHOAL_BACKEND=cuda)
endfunction()

plant_fault(last_of_tied_pivots FAMILY getrf HEADER shoal/device/detail/pivot.cuh
  REPLACE "a.row < b.row" WITH "a.row > b.row"
  TEST every_size_and_layout CAUGHT_AS "has the pivot")
plant_fault(nearly_largest_pivot FAMILY getrf HEADER shoal/device/detail/lu_rows.cuh
  REPLACE "is_delicate |= Key::is_near_tie(pivot.rivals[r], pivot.key)" WITH "(void)0"
  TEST the_last_bit_decides_a_pivot CAUGHT_AS "chose row")
plant_fault(ignored_lda FAMILY getrf HEADER cuda/view.cuh
  REPLACE "extent_at(operand.ld, block)" WITH "rows"
  TEST every_size_and_layout CAUGHT_AS "layout 2: .*(overwritten|ratio)")
plant_fault(missing_warp_barrier FAMILY geqrf HEADER cuda/warp_tile.cuh
  REPLACE "wait_for_copies();\n    sync_warp();" WITH "wait_for_copies();"
  TEST every_size_and_layout CAUGHT_AS "has the ratio")
plant_fault(missing_cta_barrier FAMILY tridiag HEADER tridiag/team.cuh
  REPLACE "sync_cta();" WITH ""
  TEST kernel_borders CAUGHT_AS "has (info|the ratio)")
plant_fault(write_into_padding FAMILY gemm HEADER gemm/product.cuh
  REPLACE "(to, row, column)"
  WITH "({to.data, to.rows + (to.rows == 1 && to.column_step > 1), to.columns, 1, to.column_step}, row, column)"
  TEST every_size_and_layout CAUGHT_AS "the guard at offset")
plant_fault(zero_beta_reads_c FAMILY gemm HEADER shoal/device/detail/sums.cuh
  REPLACE "if (beta != T(0))" WITH ""
  TEST every_size_and_layout CAUGHT_AS "has the ratio inf")
# No input is known that does not converge, so these show what one would get.
foreach(routine syev gesvd)
  plant_fault(${routine}_runs_out_of_sweeps FAMILY eigen ROUTINE ${routine} HEADER shoal/device/detail/qr_sweeps.cuh
    REPLACE "all_sweeps++ / Range::most_sweeps" WITH "all_sweeps++"
    TEST every_size CAUGHT_AS "has info 1 instead of 0")
endforeach()

add_library(idle_getrf MODULE idle_getrf.c)
target_include_directories(idle_getrf PRIVATE ${PROJECT_SOURCE_DIR}/include)
set(with_idle_getrf ${CMAKE_COMMAND} -E env SHOAL_BACKEND=host ASAN_OPTIONS=verify_asan_link_order=0
  LD_PRELOAD=$<TARGET_FILE:idle_getrf>)
shoal_expect(demo_sees_a_wrong_result faults STATUS 1 OUTPUT "dgetrf[^\n]*WRONG"
  COMMAND ${with_idle_getrf} $<TARGET_FILE:shoal-demo>)
shoal_expect(untimed_bench_sees_a_wrong_result faults STATUS 1 OUTPUT "dgetrf[^\n]*WRONG"
  COMMAND ${with_idle_getrf} $<TARGET_FILE:shoal-bench> --check --routine getrf --sizes 5 --batches 9)
shoal_expect(bench_sees_a_wrong_result faults STATUS 1 OUTPUT "dgetrf[^\n]*WRONG"
  COMMAND ${with_idle_getrf} $<TARGET_FILE:shoal-bench> --routine getrf --sizes 5 --batches 9)

set(tangled ${CMAKE_CURRENT_BINARY_DIR}/tangled)
file(WRITE ${tangled}/include/shoal/device/lu.cuh "#include \"core/queue.h\"\n")
file(WRITE ${tangled}/src/host/loop.c "#include \"core/queue.h\"\n#include \"cuda/launch.cuh\"\n")
shoal_expect(layers_that_run_backwards faults STATUS 1
  OUTPUT "lu.cuh:1: [^\n]*core/queue.h\nsrc/host/loop.c:2: [^\n]*cuda/launch.cuh"
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-layers ${tangled})
