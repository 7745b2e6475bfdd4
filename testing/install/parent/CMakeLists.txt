# A C project that fetches Shoal from URL, and checks that this changes nothing of its own.
cmake_minimum_required(VERSION 3.22)
project(parent VERSION 7 LANGUAGES C)
enable_testing()

# Sets `result` to this folder's settings and every cache entry, as NAME=value.
function(take_stock result)
  get_directory_property(names VARIABLES)
  list(FILTER names INCLUDE REGEX "^(CMAKE_|CPACK_|BUILD_|MPI_|PETSC_|SUNDIALS_|MFEM_)")
  # CMake itself records a new language and the standard folders.
  list(FILTER names EXCLUDE REGEX "CXX|^CMAKE_(INSTALL_[A-Z]+DIR|MATCH_.*|CURRENT_.*|PARENT_LIST_FILE|HAVE_LIBC_PTHREAD)$")
  foreach(name ${names})
    string(REPLACE ";" "," value "${${name}}")
    list(APPEND stock "${name}=${value}")
  endforeach()
  set(${result} ${stock} PARENT_SCOPE)
endfunction()

include(FetchContent)
set(SHOAL_CUDA OFF)
FetchContent_Declare(shoal GIT_REPOSITORY ${URL} GIT_TAG main)
find_package(Git REQUIRED)
take_stock(before)
FetchContent_MakeAvailable(shoal)
take_stock(changed)
list(REMOVE_ITEM changed ${before})
if(changed)
  message(FATAL_ERROR "Shoal changed its parent's settings: ${changed}")
endif()

add_executable(shared ${MAIN})
target_link_libraries(shared PRIVATE shoal::shoal)
add_executable(static ${MAIN})
target_link_libraries(static PRIVATE shoal::shoal_static)
