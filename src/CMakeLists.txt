set(families gemm trsv getrf potrf geqrf gedet geqp3 eigen tridiag banded lines blocklines)

# The host's part of a .cu file only chooses and launches kernels, which -O3 makes twice as large. Kernels ignore -O.
# It throws nothing and calls no code of the user's, so it needs no tables for unwinding. Its only local statics
# that are set at run time are in nvcc's stubs for <<< >>>, which it never calls.
string(REPLACE "-O3" "-Xcompiler=-Os,-fno-exceptions,-fno-asynchronous-unwind-tables,-fno-threadsafe-statics"
  CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE}")

set(core_sources core/check.c core/check_value.c core/lattice.c core/memory.c core/overlap.c core/queue.c core/status.c
  common/arrays.c common/grid.c common/pointers.c common/staging.c common/tight.c cuda/arrays.cu cuda/packed.cu cuda/size_bins.cu host/arrays.c host/fork.c
  host/groups.c host/level.c host/loop.c host/packed.c lines/factor_lengths.c)
list(TRANSFORM core_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
include(sparse/sources.cmake)

# A dense family's files are found by their names, so a new routine needs no line here.
foreach(family ${families})
  file(GLOB sources CONFIGURE_DEPENDS ${family}/generated/*.c ${family}/*_api.c ${family}/*_host.c ${family}/*_cuda.cu)
  list(APPEND typed_sources ${sources})
endforeach()

# The rows of a table from scripts/tune come before the families' own choices of kernel.
if(SHOAL_TUNING)
  list(APPEND typed_sources ${CMAKE_CURRENT_SOURCE_DIR}/tuned/table.cu)
else()
  list(APPEND typed_sources ${CMAKE_CURRENT_SOURCE_DIR}/tuned/no_table.c)
endif()

# Checks and the like run once for each call, so they are built for size. -O3 speeds up the other families' host code
# by up to a quarter, but the library has no room for it in these, or in any precision but double.
foreach(source ${typed_sources})
  if(source MATCHES "(_forms|_api|/matrix_work|/cycles|/inverses|/callback)\\.c$")
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)
  elseif(source MATCHES "/(gedet|geqp3|eigen|banded|lines|blocklines)/[a-z0-9_]*_host\\.c$|/solve\\.c$")
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
  endif()
endforeach()

# As in the .cu files. Only the sparse layer calls the user's code, which may throw.
set(without_unwinding $<$<CONFIG:Release>:-fno-asynchronous-unwind-tables>)
foreach(source ${typed_sources})
  if(source MATCHES "\\.c$" AND NOT source MATCHES "/sparse/")
    set_property(SOURCE ${source} APPEND PROPERTY COMPILE_OPTIONS ${without_unwinding})
  endif()
endforeach()

# GCC pads the start of every function and many targets of jumps, which is 2% of the host's code. Loops stay aligned.
add_compile_options("$<$<AND:$<CONFIG:Release>,$<COMPILE_LANG_AND_ID:C,GNU>>:-falign-functions=1;-falign-jumps=1>")

include(host_vectors.cmake)

# The tests build the same sources again, for the SIMT runner.
set(kernel_sources ${core_sources} ${typed_sources})
list(FILTER kernel_sources INCLUDE REGEX "\\.cu$")
set(SHOAL_CORE_SOURCES ${core_sources} ${host_vector_objects} PARENT_SCOPE)
set(SHOAL_TYPED_SOURCES SOURCES ${typed_sources} PARENT_SCOPE)
set(SHOAL_KERNEL_SOURCES ${kernel_sources} PARENT_SCOPE)

if(NOT SHOAL_WITH_CUDA)
  foreach(sources core_sources typed_sources)
    list(REMOVE_ITEM ${sources} ${kernel_sources})
  endforeach()
else()
  # The kernels of a file are compressed together and loaded together. Small files that are alike take less room as one.
  foreach(prefix trsv/ potrf/ eigen/ geqrf/or)
    string(MAKE_C_IDENTIFIER joined_${prefix} name)
    set(parts ${kernel_sources})
    list(FILTER parts INCLUDE REGEX "/${prefix}[^/]*$")
    list(REMOVE_ITEM typed_sources ${parts})
    list(TRANSFORM parts REPLACE ".+" "#include \"\\0\"\n")
    string(JOIN "" text ${parts})
    file(CONFIGURE OUTPUT ${name}.cu CONTENT "@text@" @ONLY)
    list(APPEND typed_sources ${CMAKE_CURRENT_BINARY_DIR}/${name}.cu)
  endforeach()
endif()

add_library(shoal_internals INTERFACE)
target_include_directories(shoal_internals INTERFACE ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(shoal_internals INTERFACE SHOAL_NO_INPUT_MACROS SHOAL_FLAT_CTAS)
target_link_libraries(shoal_internals INTERFACE OpenMP::OpenMP_C)

shoal_select_tuning(tuned/table.cu "${SHOAL_TUNING}")

add_library(shoal_core OBJECT ${core_sources})
target_link_libraries(shoal_core PRIVATE shoal_internals)
add_compile_definitions(SHOAL_HAS_GPU_KERNELS=$<BOOL:${SHOAL_WITH_CUDA}>)
set(runtimes OpenMP::OpenMP_C m ${CMAKE_DL_LIBS})
if(SHOAL_WITH_CUDA)
  target_sources(shoal_core PRIVATE cuda/cublas.c cuda/device_visit.c cuda/context.c cuda/runtime.c
    cuda/scratch.c)
  target_link_libraries(shoal_core PRIVATE CUDA::toolkit)
  list(APPEND runtimes CUDA::cudart_static stdc++)
else()
  target_sources(shoal_core PRIVATE cuda/absent.c)
endif()

add_library(shoal SHARED $<TARGET_OBJECTS:shoal_core> ${host_vector_objects})
add_library(shoal_static STATIC $<TARGET_OBJECTS:shoal_core> ${host_vector_objects})
shoal_add_typed_sources(shoal shoal_static SOURCES ${typed_sources} USING shoal_internals)
foreach(precision s c z)
  target_compile_options(shoal_${precision} PRIVATE $<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:C>>:-O2>)
endforeach()
foreach(library shoal shoal_static)
  add_library(shoal::${library} ALIAS ${library})
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PRIVATE ${runtimes})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME shoal LINKER_LANGUAGE C)
endforeach()

add_library(shoal_device INTERFACE)
add_library(shoal::device ALIAS shoal_device)
set_target_properties(shoal_device PROPERTIES EXPORT_NAME device)
target_include_directories(shoal_device INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(shoal_device INTERFACE cuda_std_17)

set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
set_target_properties(shoal PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${exports})
# OpenMP's threads outlive a dlclose, and would lose their runtime with the library.
target_link_options(shoal PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
# The names of internal templates would be a tenth of the file. A build with debug information keeps them.
if(NOT "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_RELEASE}" MATCHES "(^| )-g")
  target_link_options(shoal PRIVATE $<$<CONFIG:Release>:LINKER:--strip-all>)
endif()
