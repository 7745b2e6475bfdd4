# The sparse layer. A source is compiled once for each precision, unless its calls name none.
foreach(source operator.c matrix/builder.c matrix/building_cuda.cu matrix/creation.c matrix/inspection.c matrix/matrix.c
    matrix/pattern_cuda.cu matrix/pattern_host.c matrix/convert/choice.c matrix/convert/convert.c
    matrix/convert/formats.c matrix/convert/grouping.c matrix/convert/ordering.c matrix/convert/tiles.c
    jacobi/block_jacobi.c jacobi/blocking.c jacobi/patches.c krylov/smoother.c krylov/solver.c)
  list(APPEND core_sources ${CMAKE_CURRENT_LIST_DIR}/${source})
  if(source MATCHES "\\.c$")
    set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/${source} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
  endif()
endforeach()
foreach(source callback.c operator_api.c matrix/matrix_api.c matrix/matrix_cuda.cu matrix/matrix_host.c matrix/matrix_work.c
    jacobi/inverses.c jacobi/jacobi_api.c jacobi/jacobi_cuda.cu jacobi/jacobi_host.c
    krylov/cycles.c krylov/krylov_cuda.cu krylov/smoother_api.c krylov/spectrum.c krylov/solve.c)
  list(APPEND typed_sources ${CMAKE_CURRENT_LIST_DIR}/${source})
endforeach()
