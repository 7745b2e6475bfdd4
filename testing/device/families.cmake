# The families that have kernels of their own: Cholesky with its relatives, eigenvalues with the SVD, and determinants
# with pivoted QR.

function(shoal_add_device_family program label precision family kernels)
  add_executable(${program} test_device_${family}.c ${kernels})
  shoal_set_precision(${program} ${precision})
  target_include_directories(${program} PRIVATE ..)
  target_link_libraries(${program} PRIVATE ${ARGN} shoal::device shoal_reference PkgConfig::CMOCKA)
  shoal_add_test(${precision}device_${family} ${label} COMMAND ${program})
endfunction()

foreach(family cholesky eigen rank)
  set_source_files_properties(${family}_kernels_simt.cpp PROPERTIES COMPILE_OPTIONS "${SHOAL_SIMT_OPTIONS}")
  foreach(precision ${SHOAL_PRECISIONS})
    set(suite ${precision}device_${family})
    shoal_add_device_family(simt_${suite} simt ${precision} ${family} ${family}_kernels_simt.cpp shoal_simt_runner)
    if(SHOAL_WITH_CUDA)
      shoal_add_device_family(test_${suite} gpu ${precision} ${family} ${family}_kernels.cu)
    endif()
  endforeach()
endforeach()
