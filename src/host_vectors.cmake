# Compiles the host's vector kernels once for each level and precision, and lists them in host_vector_objects.

include(CheckSymbolExists)
check_symbol_exists(__x86_64__ "" SHOAL_IS_X86_64)

set(levels BASELINE)
if(SHOAL_IS_X86_64)
  list(APPEND levels AVX2 AVX512)
  # Few x86 processors lack AVX2, so their code is built for size.
  set(BASELINE_options $<$<CONFIG:Release>:-Os>)
endif()
# host/level.c checks the processor for the same features.
set(AVX2_options -mavx2 -mfma)
set(AVX512_options ${AVX2_options} -mavx512f -mavx512dq -mavx512vl)

set(fused_sources host/kernels.c host/lanes.c host/tiles.c gemm/gemm_lanes.c trsv/trsv_lanes.c getrf/getrf_lanes.c
  gemm/syrk_lanes.c potrf/potrf_lanes.c geqrf/geqrf_lanes.c gedet/gedet_lanes.c gedet/gecond_lanes.c
  geqp3/geqp3_lanes.c geqp3/gelsy_lanes.c eigen/rotate_columns.c eigen/jacobi_lanes.c eigen/syev_lanes.c
  eigen/gesvd_lanes.c lines/line_lanes.c blocklines/substitution.c)
set_source_files_properties(${fused_sources} PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
set_source_files_properties(tridiag/tridiag_lanes.c PROPERTIES COMPILE_OPTIONS -ffp-contract=off)

foreach(level ${levels})
  foreach(precision ${SHOAL_PRECISIONS})
    # As host/level.h expects.
    if(level STREQUAL AVX512 AND NOT precision STREQUAL d)
      continue()
    endif()
    string(TOLOWER shoal_${level}_${precision} objects)
    add_library(${objects} OBJECT ${fused_sources} tridiag/tridiag_lanes.c)
    target_link_libraries(${objects} PRIVATE shoal_internals)
    target_compile_definitions(${objects} PRIVATE SHOAL_LEVEL_${level})
    shoal_set_precision(${objects} ${precision})
    # The loops are vectors already, so -O3 would only make them larger.
    target_compile_options(${objects} PRIVATE -fno-math-errno $<$<CONFIG:Release>:-O2> ${without_unwinding}
      ${${level}_options})
    list(APPEND host_vector_objects $<TARGET_OBJECTS:${objects}>)
  endforeach()
endforeach()
