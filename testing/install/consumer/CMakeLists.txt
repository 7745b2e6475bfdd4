# A project in one LANGUAGE that links MAIN with an installed Shoal, both shared and static.
cmake_minimum_required(VERSION 3.22)
project(consumer ${LANGUAGE})

if(LANGUAGE STREQUAL "Fortran")
  set(component fortran)
  set(library shoal::fortran)
else()
  set(library shoal::shoal)
endif()

find_package(shoal 1000 QUIET)
if(shoal_FOUND)
  message(FATAL_ERROR "Shoal ${shoal_VERSION} passes for version 1000.")
endif()
find_package(shoal REQUIRED COMPONENTS static ${component})

add_executable(shared ${MAIN})
target_link_libraries(shared PRIVATE ${library})
add_executable(static ${MAIN})
target_link_libraries(static PRIVATE ${library}_static)
