# The Python package. Its extension holds the whole library, so a wheel needs no other file of Shoal's.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)

# Sets `result` to the folder of a Python package, without importing it, or to nothing.
function(shoal_find_python_package result name)
  execute_process(COMMAND ${Python_EXECUTABLE} -c
    "import importlib.util as u; print(u.find_spec('${name}').submodule_search_locations[0], end='')"
    OUTPUT_VARIABLE folder ERROR_QUIET)
  set(${result} "${folder}" PARENT_SCOPE)
endfunction()

shoal_find_python_package(nanobind_folder nanobind)
find_package(nanobind CONFIG REQUIRED HINTS ${nanobind_folder}/cmake)
shoal_find_python_package(jaxlib_folder jaxlib)
find_path(SHOAL_XLA_INCLUDE_DIR xla/ffi/api/ffi.h HINTS ${jaxlib_folder}/include DOC "XLA's headers, for JAX")

# nanobind's own sources are not held to Shoal's warnings, and XLA's headers are not pedantic.
get_directory_property(own_options COMPILE_OPTIONS)
list(TRANSFORM own_options REPLACE -pedantic-errors "")
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp native/generated/*.cpp)
if(NOT SHOAL_XLA_INCLUDE_DIR)
  message(STATUS "Shoal: the Python package will not serve JAX, since jaxlib is not installed")
  list(FILTER sources EXCLUDE REGEX "bind_xla")
endif()
nanobind_add_module(_native STABLE_ABI NB_STATIC NB_SUPPRESS_WARNINGS NB_DOMAIN shoal ${sources})
target_compile_options(_native PRIVATE ${own_options})
target_include_directories(_native PRIVATE native)
target_link_libraries(_native PRIVATE shoal::shoal_static)
# The CUDA runtime within it must not meet another library's, and OpenMP's threads outlive the module.
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
if(SHOAL_XLA_INCLUDE_DIR)
  target_include_directories(_native SYSTEM PRIVATE ${SHOAL_XLA_INCLUDE_DIR})
  target_compile_definitions(_native PRIVATE SHOAL_HAS_XLA)
endif()

if(SKBUILD)
  install(TARGETS _native LIBRARY DESTINATION shoal COMPONENT python)
else()
  # With this folder's `packages` on PYTHONPATH, the package runs from its sources.
  set(package ${CMAKE_CURRENT_BINARY_DIR}/packages/shoal)
  set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
  file(MAKE_DIRECTORY ${package})
  file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/shoal shoal/*)
  foreach(entry ${entries})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/shoal/${entry} ${package}/${entry} SYMBOLIC)
  endforeach()
endif()
