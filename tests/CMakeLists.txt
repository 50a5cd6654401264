find_package(GTest REQUIRED)
include(GoogleTest)

add_test(NAME Layers.IncludeOnlyWhatTheyMay
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake)

set(tangled ${CMAKE_CURRENT_BINARY_DIR}/tangled)
file(CONFIGURE OUTPUT ${tangled}/src/data/table/upward.h CONTENT "#include \"data/io/rows.h\"\n")
foreach(header first second)
  file(CONFIGURE OUTPUT ${tangled}/src/base/${header}.h CONTENT "struct Twin {\n};\n")
endforeach()
file(CONFIGURE OUTPUT ${tangled}/src/models/privacy/peek.h CONTENT "void Peek(const Table& real);\n")
foreach(fault AnUpwardInclude ATypeDefinedTwice APeekPastTheLedger)
  add_test(NAME Layers.CheckCatches${fault}
    COMMAND ${CMAKE_COMMAND} -DROOT=${tangled} -P ${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake)
endforeach()
set_tests_properties(Layers.CheckCatchesATypeDefinedTwice PROPERTIES
  PASS_REGULAR_EXPRESSION "both define Twin")
set_tests_properties(Layers.CheckCatchesAPeekPastTheLedger PROPERTIES
  PASS_REGULAR_EXPRESSION "peek.h may reach the rows only")
set_tests_properties(Layers.CheckCatchesAnUpwardInclude PROPERTIES
  PASS_REGULAR_EXPRESSION "src/data/table/upward.h may not")

# The reference engine and its tests must build with nothing but a compiler and GoogleTest.
add_subdirectory(${PROJECT_SOURCE_DIR}/src/math/diffusion/reference reference)

# The program that scripts/check-gpu runs, built here too so that it keeps compiling.
add_executable(churnlab_gpu_check diffusion/gpu_check.cc)
target_include_directories(churnlab_gpu_check PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(churnlab_gpu_check PRIVATE churnlab_math_diffusion)
target_compile_options(churnlab_gpu_check PRIVATE -O0)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
list(FILTER sources EXCLUDE REGEX "/(diffusion/reference_test|diffusion/gpu_check|fuzz/main|python/toy_job)\\.cc$")
add_executable(churnlab_tests ${sources})
target_include_directories(churnlab_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(churnlab_tests PRIVATE churnlab_apps_cli GTest::gmock GTest::gtest_main)
# The tests' own code is not worth optimising: it halves their build.
target_compile_options(churnlab_tests PRIVATE -O0)
# This one holds a whole engine.
set_source_files_properties(diffusion/host_device.cc PROPERTIES COMPILE_OPTIONS -O2)
target_compile_definitions(churnlab_tests PRIVATE
  CHURNLAB_BINARY="$<TARGET_FILE:churnlab>"
  CHURNLAB_TESTS="${CMAKE_CURRENT_SOURCE_DIR}"
  CHURNLAB_SHARED="${PROJECT_SOURCE_DIR}/../shared")
add_dependencies(churnlab_tests churnlab)
# Tests run side by side, and an OpenMP thread that spins would take the other test's core.
gtest_discover_tests(churnlab_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
  PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)

# The rest run whole programs, whose code the tests above have been through.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()

add_test(NAME CudaToolkit.IsFoundOrLeftOut
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cuda_toolkit.sh ${CMAKE_COMMAND} ${CMAKE_GENERATOR})

function(add_script_test name script)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
endfunction()
add_script_test(Packages.TheInstalledLibraryLinks packages.sh install ${PROJECT_BINARY_DIR})

if(NOT CHURNLAB_PYTHON)
  add_script_test(Manual.TheGuidesRun guides.sh $<TARGET_FILE:churnlab>)
  add_script_test(Packages.TheDebDeclaresItsNeedsAndRuns packages.sh deb ${PROJECT_BINARY_DIR})
  return()
endif()
add_python_package(_core_with_toy ${PROJECT_BINARY_DIR}/python-with-toy python/toy_job.cc)
file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py)
foreach(file IN LISTS python_tests)
  string(REGEX REPLACE ".*/test_(.*)\\.py" "Python.\\1" name ${file})
  add_test(NAME ${name} COMMAND Python::Interpreter -B -m pytest -q ${file})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1200
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;OMP_WAIT_POLICY=passive")
endforeach()
