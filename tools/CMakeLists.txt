add_library(shoal_matrix STATIC
  matrix/elasticity.c matrix/line_reader.c matrix/matrix_market.c matrix/number_text.c matrix/sparse_matrix.c)
target_include_directories(shoal_matrix PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(shoal_matrix PUBLIC m)

add_executable(shoal-demo demo/blocks.c demo/dense.c demo/diffusion.c demo/main.c demo/table.c)
target_link_libraries(shoal-demo PRIVATE shoal shoal_matrix shoal_reference)
shoal_set_precision(shoal-demo d)
