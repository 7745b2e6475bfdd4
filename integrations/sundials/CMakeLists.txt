# libshoal_sundials: the block-diagonal matrix and its solver. It uses only Shoal's public interface.

add_library(shoal_sundials SHARED errors.c host.c matrix.c quotients.c solver.c)
add_library(shoal::sundials ALIAS shoal_sundials)
if(SHOAL_WITH_CUDA)
  target_sources(shoal_sundials PRIVATE cuda.cu)
else()
  target_sources(shoal_sundials PRIVATE no_cuda.c)
endif()
# SUNDIALS is private: a program that uses this library already links it, in its own way.
target_link_libraries(shoal_sundials PUBLIC shoal PRIVATE ${SHOAL_SUNDIALS_CORE} OpenMP::OpenMP_C m)
target_include_directories(shoal_sundials PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_options(shoal_sundials PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
set_target_properties(shoal_sundials PROPERTIES EXPORT_NAME sundials
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)
