# The device's determinants and pivoted QR.

set_source_files_properties(rank_kernels_simt.cpp PROPERTIES COMPILE_OPTIONS "${SHOAL_SIMT_OPTIONS}")

function(shoal_add_device_rank_suite program label precision kernels)
  add_executable(${program} test_device_rank.c ${kernels})
  shoal_set_precision(${program} ${precision})
  target_include_directories(${program} PRIVATE ..)
  target_link_libraries(${program} PRIVATE ${ARGN} shoal::device shoal_reference PkgConfig::CMOCKA)
  shoal_add_test(${precision}device_rank ${label} COMMAND ${program})
endfunction()

foreach(precision ${SHOAL_PRECISIONS})
  shoal_add_device_rank_suite(simt_${precision}device_rank simt ${precision} rank_kernels_simt.cpp shoal_simt_runner)
  if(SHOAL_WITH_CUDA)
    shoal_add_device_rank_suite(test_${precision}device_rank gpu ${precision} rank_kernels.cu)
  endif()
endforeach()
