# Installs the headers, the libraries, and what find_package(shoal) and pkg-config read. Every path in those is
# relative to the file itself, so a prefix can be moved. Each component becomes a .deb.

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/shoal)
set(fortran_source_dir ${CMAKE_INSTALL_DATADIR}/shoal/fortran)
set(fortran_module_dir shoal/fortran) # under the libraries

install(DIRECTORY include/shoal TYPE INCLUDE COMPONENT development)
install(DIRECTORY bindings/fortran/ DESTINATION ${fortran_source_dir} COMPONENT development)
install(TARGETS shoal EXPORT shoal-targets LIBRARY COMPONENT runtime NAMELINK_COMPONENT development)
install(DIRECTORY integrations/mfem/include/ TYPE INCLUDE COMPONENT development)
install(TARGETS shoal_device shoal_mfem EXPORT shoal-targets)
install(TARGETS shoal_static EXPORT shoal-static-targets ARCHIVE COMPONENT development)
install(EXPORT shoal-targets NAMESPACE shoal:: DESTINATION ${package_dir} COMPONENT development)
install(EXPORT shoal-static-targets NAMESPACE shoal:: DESTINATION ${package_dir} COMPONENT development)
if(SHOAL_WITH_PETSC)
  install(FILES integrations/petsc/include/shoal_petsc.h TYPE INCLUDE COMPONENT petsc)
  install(TARGETS shoal_petsc EXPORT shoal-petsc-targets LIBRARY COMPONENT petsc)
  install(EXPORT shoal-petsc-targets NAMESPACE shoal:: DESTINATION ${package_dir} COMPONENT petsc)
endif()
if(SHOAL_WITH_SUNDIALS)
  install(DIRECTORY integrations/sundials/include/ TYPE INCLUDE COMPONENT sundials)
  install(TARGETS shoal_sundials EXPORT shoal-sundials-targets LIBRARY COMPONENT sundials)
  install(EXPORT shoal-sundials-targets NAMESPACE shoal:: DESTINATION ${package_dir} COMPONENT sundials)
endif()

configure_package_config_file(cmake/shoal-config.cmake.in shoal-config.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS fortran_source_dir)
write_basic_package_version_file(shoal-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/shoal-config.cmake ${PROJECT_BINARY_DIR}/shoal-config-version.cmake
  DESTINATION ${package_dir} COMPONENT development)

function(shoal_install_pkg_config name)
  file(RELATIVE_PATH to_includes ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  if(SHOAL_WITH_CUDA)
    get_target_property(cuda_runtime CUDA::cudart_static IMPORTED_LOCATION)
    cmake_path(GET cuda_runtime PARENT_PATH cuda_libdir)
    set(cuda_variable "cudalibdir=${cuda_libdir}")
    set(cuda_libraries "-L\${cudalibdir} -lcudart_static -lstdc++ -lrt ")
  endif()
  configure_file(cmake/${name}.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT development)
endfunction()

shoal_install_pkg_config(shoal)
if(SHOAL_WITH_FORTRAN)
  install(TARGETS shoal_fortran_module ARCHIVE COMPONENT development)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/bindings/fortran/modules/ DESTINATION ${CMAKE_INSTALL_LIBDIR}/${fortran_module_dir}
    COMPONENT development)
  shoal_install_pkg_config(shoal-fortran)
endif()
