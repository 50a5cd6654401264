find_package(benchmark REQUIRED)

add_executable(churnlab_bench engine_bench.cc)
target_link_libraries(churnlab_bench PRIVATE churnlab_math_diffusion benchmark::benchmark)
add_dependencies(churnlab_bench churnlab)
