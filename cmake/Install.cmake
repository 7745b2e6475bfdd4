# Installs the headers, both libraries and the package that find_package(shoal) reads.

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/shoal)
install(DIRECTORY include/shoal TYPE INCLUDE)
install(TARGETS shoal EXPORT shoal-targets)
install(TARGETS shoal_static EXPORT shoal-static-targets)
install(EXPORT shoal-targets NAMESPACE shoal:: DESTINATION ${package_dir})
install(EXPORT shoal-static-targets NAMESPACE shoal:: DESTINATION ${package_dir})

configure_package_config_file(cmake/shoal-config.cmake.in shoal-config.cmake INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(shoal-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/shoal-config.cmake ${PROJECT_BINARY_DIR}/shoal-config-version.cmake
  DESTINATION ${package_dir})
