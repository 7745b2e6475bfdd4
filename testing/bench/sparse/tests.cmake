# shoal-bench --sparse on the host, run as a user runs it.

set(sparse_bench $<TARGET_FILE:shoal-bench> --sparse --backend host)

shoal_expect(sparse_bench_of_every_case tools STATUS 0 OUTPUT "zfgmres +3 +48  error.*zformat-bsr-half:blocks-31 +32 +8  error"
  COMMAND ${sparse_bench} --check --unknowns 100 --precision s,d,c,z)
shoal_expect(sparse_bench_with_timing tools STATUS 0
  OUTPUT "routine,precision,n,batch,time_us.*bsr,d,5,64,.*jacobi-setup,d,5,60,.*cg,d,5,60,"
  COMMAND $<TARGET_FILE:shoal-bench> --routine bsr,jacobi-setup --routine cg --sparse --backend host --unknowns 300
    --sizes 5 --csv /dev/stdout)

shoal_expect(sparse_bench_on_files tools STATUS 0 OUTPUT "format-csr:wide,d,3,2,.*format-auto:wide,d,3,2,.*format-ell:singular,d,3,7,"
  COMMAND ${sparse_bench} ${files}/wide.mtx ${files}/singular.mtx --vectors 3 --csv /dev/stdout)
shoal_expect(sparse_bench_on_a_bad_file tools STATUS 1 OUTPUT "NOT RUN: [^\n]*bad.mtx:3:"
  COMMAND ${sparse_bench} --check ${files}/bad.mtx)
shoal_expect(sparse_bench_on_a_missing_file tools STATUS 2 OUTPUT "absent.mtx: No such file" COMMAND ${sparse_bench} absent.mtx)
shoal_expect(sparse_bench_with_a_refused_format tools STATUS 0 OUTPUT "refused: [^\n]*padding of ELL"
  COMMAND ${sparse_bench} --check --routine format-ell hubs)
shoal_expect(sparse_bench_with_a_dense_routine tools STATUS 2 OUTPUT "no routine .gemm. with --sparse"
  COMMAND ${sparse_bench} --routine gemm)
shoal_expect(sparse_bench_with_too_many_unknowns tools STATUS 2 OUTPUT "--unknowns 3060301: expected"
  COMMAND ${sparse_bench} --unknowns 3060301)
shoal_expect(sparse_bench_with_too_large_a_block tools STATUS 2 OUTPUT "blocks of at most 512"
  COMMAND ${sparse_bench} --sizes 3,513)
shoal_expect(sparse_bench_with_batches tools STATUS 2 OUTPUT "neither --batches" COMMAND ${sparse_bench} --batches 9)
shoal_expect(dense_bench_with_unknowns tools STATUS 2 OUTPUT "--unknowns needs --sparse"
  COMMAND $<TARGET_FILE:shoal-bench> --unknowns 1000)

# With `call` doing nothing, every one of the `count` cases must be found wrong.
function(expect_idle_call_is_seen call routines count)
  add_library(idle_${call} MODULE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/idle_call.c)
  target_include_directories(idle_${call} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_compile_definitions(idle_${call} PRIVATE IDLE_${call})
  shoal_expect(sparse_bench_sees_an_idle_${call} faults STATUS 1 OUTPUT "WRONG.*${count} of ${count} cases were wrong"
    COMMAND ${CMAKE_COMMAND} -E env ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=$<TARGET_FILE:idle_${call}>
      ${sparse_bench} --check --unknowns 100 --sizes 6 --routine ${routines})
endfunction()

expect_idle_call_is_seen(apply csr*,bsr*,jacobi-*,format-ell,format-csr-t 34)
expect_idle_call_is_seen(refresh jacobi-refresh* 4)
expect_idle_call_is_seen(solve cg*,bicgstab,gmres 6)
