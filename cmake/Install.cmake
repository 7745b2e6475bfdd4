# Installs the headers, the libraries and the package that find_package(shoal) reads.

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/shoal)
install(DIRECTORY include/shoal TYPE INCLUDE)
install(TARGETS shoal EXPORT shoal-targets)
install(TARGETS shoal_static EXPORT shoal-static-targets)
install(EXPORT shoal-targets NAMESPACE shoal:: DESTINATION ${package_dir})
install(EXPORT shoal-static-targets NAMESPACE shoal:: DESTINATION ${package_dir})
if(SHOAL_WITH_PETSC)
  install(FILES petsc/include/shoal_petsc.h TYPE INCLUDE)
  install(TARGETS shoal_petsc EXPORT shoal-petsc-targets)
  install(EXPORT shoal-petsc-targets NAMESPACE shoal:: DESTINATION ${package_dir})
endif()

configure_package_config_file(cmake/shoal-config.cmake.in shoal-config.cmake INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(shoal-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/shoal-config.cmake ${PROJECT_BINARY_DIR}/shoal-config-version.cmake
  DESTINATION ${package_dir})
