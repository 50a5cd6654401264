# The program that checks and times the CUDA engine, as a project of its own for a GPU machine that
# has only a compiler and the toolkit. scripts/check-gpu builds and runs it.
cmake_minimum_required(VERSION 3.25)
project(churnlab_cuda LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../../..)
file(GLOB sources CONFIGURE_DEPENDS ../*.cc ../reference/*.cc)
add_executable(churnlab_gpu_check ${sources} ${root}/tests/diffusion/gpu_check.cc)
target_include_directories(churnlab_gpu_check PRIVATE ${root}/src ${root}/tests)

include(cuda_engine.cmake)
add_cuda_engine(churnlab_gpu_check)
