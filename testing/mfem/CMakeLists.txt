# The back end for MFEM, beside MFEM's native one.

if(NOT TARGET mfem_dg_mass)
  shoal_add_skipped_test(mfem "no MFEM was found, whose prefix MFEM_ROOT names")
  return()
endif()

add_executable(test_mfem main.cpp test_blocks.cpp test_dg_mass.cpp)
target_link_libraries(test_mfem PRIVATE shoal::mfem found_mfem shoal_suite)
shoal_add_test(mfem host COMMAND test_mfem)
shoal_add_test(mfem-debug-device host COMMAND test_mfem ENVIRONMENT SHOAL_TEST_MFEM_DEVICE=debug)
shoal_add_test(mfem gpu COMMAND test_mfem ENVIRONMENT SHOAL_TEST_MFEM_DEVICE=cuda)
shoal_expect(mfem_dg_mass tools STATUS 0 OUTPUT "512 blocks of 10 rows.*e-07" COMMAND $<TARGET_FILE:mfem_dg_mass>)
