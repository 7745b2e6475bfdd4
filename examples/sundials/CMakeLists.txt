# Also a project of its own, which uses an installed Shoal as any SUNDIALS program would.
cmake_minimum_required(VERSION 3.22)
project(shoal_sundials_examples C)
if(NOT TARGET shoal::sundials)
  find_package(shoal REQUIRED COMPONENTS sundials)
  find_package(SUNDIALS CONFIG REQUIRED COMPONENTS cvode)
  if(TARGET SUNDIALS::nveccuda)
    enable_language(CUDA)
  endif()
endif()

add_executable(sundials_robertson sundials_robertson.c)
target_link_libraries(sundials_robertson PRIVATE shoal::sundials SUNDIALS::cvode SUNDIALS::nvecserial)

if(CMAKE_CUDA_COMPILER_LOADED AND TARGET SUNDIALS::nveccuda)
  add_executable(sundials_robertson_cuda sundials_robertson_cuda.cu)
  target_link_libraries(sundials_robertson_cuda PRIVATE shoal::sundials SUNDIALS::cvode SUNDIALS::nveccuda)
endif()
