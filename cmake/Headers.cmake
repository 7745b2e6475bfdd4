# Whether an integration can be built against the framework that was found.

include(CheckIncludeFile)
include(CMakePushCheckState)

# Sets `result` if `header` compiles with those folders and libraries. Only success is cached, so that the next
# configuration sees a framework that has been mended.
function(shoal_check_header result header)
  cmake_parse_arguments(PARSE_ARGV 2 with "" "" "INCLUDES;LIBRARIES")
  cmake_reset_check_state()
  set(CMAKE_REQUIRED_INCLUDES ${PROJECT_SOURCE_DIR}/include ${with_INCLUDES})
  set(CMAKE_REQUIRED_LIBRARIES ${with_LIBRARIES})
  set(CMAKE_REQUIRED_QUIET ON)
  check_include_file(${PROJECT_SOURCE_DIR}/${header} ${result})
  if(NOT ${result})
    unset(${result} CACHE)
  endif()
endfunction()
