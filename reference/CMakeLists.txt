pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)
pkg_check_modules(LAPACKE REQUIRED IMPORTED_TARGET lapacke)

add_library(shoal_lapack INTERFACE)
target_include_directories(shoal_lapack INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(shoal_lapack INTERFACE PkgConfig::LAPACKE PkgConfig::OPENBLAS m)

add_library(shoal_reference STATIC)
shoal_add_typed_sources(shoal_reference SOURCES cholesky_ratios.c line_ratios.c oracle.c product_ratios.c rank_ratios.c
  ratios.c spectral_ratios.c USING shoal_lapack)
target_link_libraries(shoal_reference PUBLIC shoal_lapack)
