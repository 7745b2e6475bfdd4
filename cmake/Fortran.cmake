# Finds a Fortran compiler. Sets SHOAL_WITH_FORTRAN. Inside another project, AUTO follows that project.

set(SHOAL_WITH_FORTRAN OFF)
if(NOT SHOAL_FORTRAN OR (SHOAL_FORTRAN STREQUAL "AUTO" AND NOT PROJECT_IS_TOP_LEVEL AND NOT CMAKE_Fortran_COMPILER_LOADED))
  return()
endif()

include(CheckLanguage)
check_language(Fortran)
if(NOT CMAKE_Fortran_COMPILER)
  # Look again next time: one may have been installed by then.
  unset(CMAKE_Fortran_COMPILER CACHE)
  if(NOT SHOAL_FORTRAN STREQUAL "AUTO")
    message(FATAL_ERROR "SHOAL_FORTRAN is on, but no Fortran compiler was found. Set FC to one.")
  endif()
  message(STATUS "Shoal: no Fortran compiler, so the module is installed as source only")
  return()
endif()

enable_language(Fortran)
set(SHOAL_WITH_FORTRAN ON)
add_compile_options("$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-std=f2018;-Wall;-Wextra>")
if(SHOAL_WERROR)
  add_compile_options("$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-Werror>")
endif()
