# The device interface. These tests use its headers alone, and link no Shoal library.

set(misuses wrong_cta global_workspace local_operand)
set_source_files_properties(kernels_simt.cpp PROPERTIES COMPILE_OPTIONS "${SHOAL_SIMT_OPTIONS}")

function(shoal_add_device_suite program label precision kernels)
  add_executable(${program} test_device.c ${kernels})
  shoal_set_precision(${program} ${precision})
  target_include_directories(${program} PRIVATE ..)
  target_link_libraries(${program} PRIVATE ${ARGN} shoal::device shoal_reference PkgConfig::CMOCKA)
  shoal_add_test(${precision}device ${label} COMMAND ${program})
  if(precision STREQUAL d)
    foreach(misuse ${misuses})
      shoal_add_test(device_stops_${misuse} ${label} COMMAND ${program} ${misuse})
    endforeach()
  endif()
endfunction()

foreach(precision ${SHOAL_PRECISIONS})
  shoal_add_device_suite(simt_${precision}device simt ${precision} kernels_simt.cpp shoal_simt_runner)
  if(SHOAL_WITH_CUDA)
    shoal_add_device_suite(test_${precision}device gpu ${precision} kernels.cu)
  endif()
endforeach()

if(TARGET CUDA::nvrtc)
  add_executable(test_nvrtc test_nvrtc.c)
  target_compile_definitions(test_nvrtc PRIVATE SHOAL_INCLUDE_DIR="${PROJECT_SOURCE_DIR}/include")
  target_link_libraries(test_nvrtc PRIVATE CUDA::nvrtc PkgConfig::CMOCKA)
  shoal_add_test(device_under_nvrtc tools COMMAND test_nvrtc)
else()
  shoal_add_test(device_under_nvrtc tools COMMAND sh -c "echo 'Skipped: this build has no NVRTC.' && exit 77")
endif()

if(SHOAL_WITH_CUDA)
  shoal_add_test(fused_condensation gpu COMMAND fused_condensation)
  shoal_add_test(bench_fused gpu COMMAND shoal-bench-fused --check)
  set_tests_properties(gpu/fused_condensation gpu/bench_fused PROPERTIES
    SKIP_REGULAR_EXPRESSION "no GPU")
endif()

include(families.cmake)
