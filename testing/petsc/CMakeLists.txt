# The PETSc preconditioner under MPI, on this machine alone.

if(NOT SHOAL_WITH_PETSC OR NOT MPIEXEC_EXECUTABLE)
  shoal_add_skipped_test(petsc "this build has no PETSc or no mpiexec")
  return()
endif()

add_library(shoal_petsc_problem OBJECT problem.c)
target_link_libraries(shoal_petsc_problem PUBLIC ${SHOAL_PETSC_LIBRARIES} m)
add_executable(plain_petsc_solve consumer/solve.c)
target_link_libraries(plain_petsc_solve PRIVATE shoal_petsc_problem)

add_library(suite_petsc OBJECT test_petsc.c test_gpu_types.c test_patches.c checks.c schwarz.c)
target_include_directories(suite_petsc PRIVATE $<TARGET_PROPERTY:shoal_petsc,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(suite_petsc PRIVATE ${SHOAL_PETSC_LIBRARIES})
add_executable(test_petsc)
target_link_libraries(test_petsc PRIVATE suite_petsc shoal_petsc_problem shoal::petsc)
add_executable(simt_petsc)
target_link_libraries(simt_petsc PRIVATE suite_petsc shoal_petsc_problem shoal_petsc_objects shoal_simt)
add_executable(bench_petsc bench.c)
target_link_libraries(bench_petsc PRIVATE shoal_petsc_problem shoal::petsc)

# Open MPI would otherwise refuse root and busy cores, spin against other tests, wait seconds after a skip,
# and probe networks and displays.
set(mpi_settings
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
  OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
  OMPI_MCA_plm_rsh_agent=false OMPI_MCA_odls_base_sigkill_timeout=0
  OMPI_MCA_oob_tcp_if_include=lo HWLOC_COMPONENTS=-gl,-opencl)

# add_mpi_test(<name> <label> <command>...) ends sooner than other tests, since a fault here may be a deadlock.
# The status of a skip is test_petsc.c's: 77 is one of PETSc's errors.
function(add_mpi_test name label)
  shoal_add_test(${name} ${label} COMMAND ${ARGN} ENVIRONMENT ${mpi_settings} CMAKE_GENERATOR=${CMAKE_GENERATOR})
  set_tests_properties(${label}/${name} PROPERTIES TIMEOUT 200 SKIP_RETURN_CODE 120)
endfunction()

set(on ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG})
add_mpi_test(petsc-one-rank host ${on} 1 $<TARGET_FILE:test_petsc>)
add_mpi_test(petsc host ${on} 2 $<TARGET_FILE:test_petsc>)
add_mpi_test(petsc simt ${on} 2 $<TARGET_FILE:simt_petsc> -pc_shoal_backend cuda)
add_mpi_test(petsc gpu ${on} 2 $<TARGET_FILE:test_petsc> -pc_shoal_backend cuda)
# Not every MPI takes GPU memory.
add_mpi_test(petsc-gpu-types gpu ${on} 2 $<TARGET_FILE:test_petsc> -gpu_types -use_gpu_aware_mpi 0)
add_mpi_test(petsc-gpu-types-one-rank gpu ${on} 1 $<TARGET_FILE:test_petsc> -gpu_types -use_gpu_aware_mpi 0)
add_mpi_test(bench_petsc tools ${on} 2 $<TARGET_FILE:bench_petsc> -side 8)
add_mpi_test(petsc_patches tools ${on} 2 $<TARGET_FILE:petsc_patches>)
set_tests_properties(tools/petsc_patches PROPERTIES PASS_REGULAR_EXPRESSION "blocks: 9. iterations\npatches: 2. iter")
add_mpi_test(petsc_package tools ${CMAKE_CURRENT_SOURCE_DIR}/check_package ${PROJECT_BINARY_DIR}
  $<TARGET_FILE:plain_petsc_solve> ${MPI_C_COMPILER} ${on} 2)
