# scripts/fuzz links the target with libFuzzer. Here any compiler builds it, to replay the seeds.
add_executable(replay_matrix_market fuzz_matrix_market.c replay.c)
target_link_libraries(replay_matrix_market PRIVATE shoal_matrix)
file(GLOB seeds CONFIGURE_DEPENDS seeds/*)
shoal_add_test(fuzz_seeds tools COMMAND replay_matrix_market ${seeds})
