add_library(shoal_matrix STATIC
  matrix/elasticity.c matrix/line_reader.c matrix/matrix_market.c matrix/number_text.c matrix/sparse_matrix.c)
target_include_directories(shoal_matrix PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(shoal_matrix PUBLIC m)
