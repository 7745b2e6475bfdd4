# libshoal_petsc: the preconditioner -pc_type shoal. It uses only Shoal's public interface.

# The tests link the same objects with the SIMT runner.
add_library(shoal_petsc_objects OBJECT apply.c diagonal_part.c on_gpu.c patches.c pc.c rank_jacobi.c region.c
  register.c row_sets.c settings.c summary.c)
target_compile_definitions(shoal_petsc_objects PRIVATE SHOAL_WITH_CUDA=$<BOOL:${SHOAL_WITH_CUDA}>)
target_include_directories(shoal_petsc_objects PUBLIC include ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(shoal_petsc_objects PUBLIC ${SHOAL_PETSC_LIBRARIES})

# PETSc is private: a program that uses this library already links it, in its own way.
add_library(shoal_petsc SHARED)
add_library(shoal::petsc ALIAS shoal_petsc)
target_link_libraries(shoal_petsc PUBLIC shoal PRIVATE shoal_petsc_objects)
target_include_directories(shoal_petsc INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# A program that loads it with -dll_append knows nothing of libshoal, so it must find that itself.
set_target_properties(shoal_petsc PROPERTIES EXPORT_NAME petsc
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)
