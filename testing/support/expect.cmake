# cmake -DSTATUS=<exit status> -DOUTPUT=<regex> -P expect.cmake -- <command>...
# Passes if the command exits with that status and prints a match. CTest alone can check only one of the two.

set(command)
math(EXPR last "${CMAKE_ARGC} - 1")
foreach(index RANGE ${last})
  if(past_separator)
    list(APPEND command "${CMAKE_ARGV${index}}")
  elseif("${CMAKE_ARGV${index}}" STREQUAL "--")
    set(past_separator TRUE)
  endif()
endforeach()

execute_process(COMMAND ${command} RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
if(NOT "${status}" STREQUAL "${STATUS}" OR NOT output MATCHES "${OUTPUT}")
  message(FATAL_ERROR "Expected status ${STATUS} and a match for \"${OUTPUT}\", but got ${status} and:\n${output}")
endif()
