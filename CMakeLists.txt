cmake_minimum_required(VERSION 3.25)
project(churnlab VERSION 0.2.0 LANGUAGES C CXX)

option(CHURNLAB_BUILD_TESTS "Build the tests and the benchmarks" OFF)
option(CHURNLAB_FUZZ "Build the libFuzzer program; the preset of that name sets the flags" OFF)
option(CHURNLAB_PYTHON "Build the Python package, which needs Arrow and pybind11" OFF)
option(CHURNLAB_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 32)

add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${CHURNLAB_WARNINGS_AS_ERRORS}>:-Werror>)
# GCC 12 sees overlapping copies in std::string where there are none (GCC bug 105329).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
# The sanitizers' checks keep `omp simd` loops from being vectorised, and Clang warns of each.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
endif()
# Position-independent code otherwise inlines no function that another file could call.
add_compile_options(-fno-semantic-interposition)
add_compile_definitions(CHURNLAB_VERSION="${PROJECT_VERSION}")

include(cmake/dependencies.cmake)
add_subdirectory(src)
if(NOT SKBUILD)
  include(cmake/packaging.cmake)
endif()

if(CHURNLAB_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
if(CHURNLAB_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
