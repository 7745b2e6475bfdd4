# A build without sm_90 drops some complex size classes, so other kernels get their blocks. These tests run such a
# build's LU and QR on the SIMT runner.

set_source_files_properties(${SHOAL_KERNEL_SOURCES} PROPERTIES LANGUAGE CXX)

set(sources getrf/getrf_cuda.cu getrf/gesv_cuda.cu geqrf/geqrf_cuda.cu geqrf/gels_cuda.cu geqrf/orgqr_cuda.cu)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/src/)
add_library(fewer_classes OBJECT ${sources})
shoal_set_precision(fewer_classes z)
target_compile_definitions(fewer_classes PRIVATE SHOAL_BUILT_ARCHITECTURES=800)
target_compile_options(fewer_classes PRIVATE ${SHOAL_SIMT_OPTIONS} -O0)
target_link_libraries(fewer_classes PRIVATE shoal_simt_internals)

foreach(suite zgetrf zgesv zgeinv zgeqrf zgels zorgqr)
  # The linker takes these families' kernels from here and the rest from the library.
  add_executable(fewer_classes_${suite})
  target_link_libraries(fewer_classes_${suite} PRIVATE
    fewer_classes suite_${suite} shoal_operands_z shoal_suite shoal_simt)
  shoal_add_test(${suite}-fewer-classes simt COMMAND fewer_classes_${suite} every_size* ENVIRONMENT SHOAL_BACKEND=cuda)
endforeach()
