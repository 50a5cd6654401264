# The reference engine's test program. It needs only a compiler and GoogleTest, so this folder also
# builds as a project of its own: cmake -S src/math/diffusion/reference -B build-reference
cmake_minimum_required(VERSION 3.25)
project(churnlab_reference LANGUAGES CXX)

find_package(GTest REQUIRED)
include(GoogleTest)
enable_testing()

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../../..)
file(GLOB sources CONFIGURE_DEPENDS *.cc ../*.cc)
add_executable(churnlab_reference_tests ${sources} ${root}/tests/diffusion/reference_test.cc)
target_compile_features(churnlab_reference_tests PRIVATE cxx_std_20)
target_include_directories(churnlab_reference_tests PRIVATE ${root}/src ${root}/tests)
target_link_libraries(churnlab_reference_tests PRIVATE GTest::gtest_main)
gtest_discover_tests(churnlab_reference_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
