# How the project's own code is compiled. Nothing here reaches a consumer.

set(SHOAL_PRECISIONS s d c z)

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
foreach(language C CXX CUDA)
  set(CMAKE_${language}_STANDARD_REQUIRED ON)
  set(CMAKE_${language}_EXTENSIONS OFF)
  set(CMAKE_${language}_VISIBILITY_PRESET hidden)
endforeach()
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_compile_definitions(_POSIX_C_SOURCE=200809L)
add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wshadow;-pedantic-errors>"
  "$<$<COMPILE_LANGUAGE:C>:-Wconversion;-Wno-sign-conversion;-Wstrict-prototypes;-Wmissing-prototypes>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
# A CUDA 12 build must run on any CUDA 12 driver, and those before 12.4 cannot read the tighter compression.
if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--compress-mode=size>")
else()
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Xfatbin=-compress-all>")
endif()
if(SHOAL_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Werror>" "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>")
endif()
if(SHOAL_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${sanitizers}>")
  add_link_options(${sanitizers})
endif()

function(shoal_set_precision target precision)
  string(TOUPPER ${precision} letter)
  target_compile_definitions(${target} PRIVATE SHOAL_PRECISION_${letter})
endfunction()

# Only that one file depends on the table, so changing it rebuilds nothing else.
function(shoal_select_tuning source table)
  set_source_files_properties(${source} PROPERTIES COMPILE_DEFINITIONS "SHOAL_TUNING=\"${table}\"")
endfunction()

# shoal_add_typed_sources(<target>... SOURCES <file>... USING <library>...)
# Compiles the files once for each precision, and adds all the objects to each target.
function(shoal_add_typed_sources)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "SOURCES;USING")
  foreach(precision ${SHOAL_PRECISIONS})
    set(objects ${ARGV0}_${precision})
    add_library(${objects} OBJECT ${arg_SOURCES})
    target_link_libraries(${objects} PRIVATE ${arg_USING})
    shoal_set_precision(${objects} ${precision})
    foreach(target ${arg_UNPARSED_ARGUMENTS})
      target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
    endforeach()
  endforeach()
endfunction()
