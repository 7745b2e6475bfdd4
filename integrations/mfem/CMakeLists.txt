# shoal::mfem is a header, which the program compiles against its own MFEM. Installing it needs none.

add_library(shoal_mfem INTERFACE)
add_library(shoal::mfem ALIAS shoal_mfem)
set_target_properties(shoal_mfem PROPERTIES EXPORT_NAME mfem)
target_link_libraries(shoal_mfem INTERFACE shoal)
target_include_directories(shoal_mfem INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
