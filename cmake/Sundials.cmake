# Finds SUNDIALS. Sets SHOAL_WITH_SUNDIALS, and SHOAL_SUNDIALS_CORE to its library of generic vectors and matrices.

set(SHOAL_WITH_SUNDIALS OFF)
# Inside another project, a search would leave SUNDIALS in that project's cache.
if(NOT SHOAL_SUNDIALS OR (SHOAL_SUNDIALS STREQUAL "AUTO" AND NOT PROJECT_IS_TOP_LEVEL))
  return()
endif()

set(obstacle "CMake finds no SUNDIALS 6.4 or later")
find_package(SUNDIALS CONFIG QUIET)
if(SUNDIALS_FOUND AND SUNDIALS_VERSION VERSION_GREATER_EQUAL 6.4)
  set(SHOAL_SUNDIALS_CORE SUNDIALS::core)
  if(SUNDIALS_VERSION VERSION_LESS 7)
    set(SHOAL_SUNDIALS_CORE SUNDIALS::generic)
  endif()
  # The header refuses extended precision.
  shoal_check_header(SHOAL_SUNDIALS_COMPILES integrations/sundials/calls.h
    INCLUDES ${PROJECT_SOURCE_DIR}/integrations/sundials/include LIBRARIES ${SHOAL_SUNDIALS_CORE})
  if(SHOAL_SUNDIALS_COMPILES)
    set(SHOAL_WITH_SUNDIALS ON)
  else()
    set(obstacle "SUNDIALS is not in single or double precision, or its headers do not compile")
  endif()
endif()

if(SHOAL_WITH_SUNDIALS)
  message(STATUS "Shoal: matrix and solver for SUNDIALS ${SUNDIALS_VERSION}")
elseif(SHOAL_SUNDIALS STREQUAL "AUTO")
  message(STATUS "Shoal: no SUNDIALS solver (${obstacle})")
else()
  message(FATAL_ERROR "SHOAL_SUNDIALS is on, but ${obstacle}. SUNDIALS_ROOT names its prefix.")
endif()
