# The libFuzzer program, which needs the preset "fuzz". The test program runs the same targets.
add_executable(churnlab_fuzz main.cc mutation.cc targets.cc)
target_include_directories(churnlab_fuzz PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(churnlab_fuzz PRIVATE CHURNLAB_TESTS="${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(churnlab_fuzz PRIVATE churnlab_jobs)
target_link_options(churnlab_fuzz PRIVATE -fsanitize=fuzzer)
# Coverage of the mutator, and of the numeric kernels, would guide nothing and cost much.
set_source_files_properties(mutation.cc PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
foreach(layer math_nn math_diffusion)
  target_compile_options(churnlab_${layer} PRIVATE -fno-sanitize=fuzzer-no-link)
endforeach()
