# add_cuda_engine(TARGET) gives a target the functions of cuda_engine.h: from cuda_engine.cu where
# nvcc is found, and from absent.cc elsewhere.
option(CHURNLAB_CUDA "Build the CUDA engine if nvcc is found" ON)

# Sets `out` to nvcc's command line, or to nothing, and CHURNLAB_CUDART to its runtime library. We
# call nvcc ourselves because Debian 12's CMake cannot ask it for C++20.
function(find_nvcc out)
  set(${out} "" PARENT_SCOPE)
  find_program(CHURNLAB_NVCC nvcc PATHS /usr/local/cuda/bin)
  if(NOT CHURNLAB_NVCC)
    return()
  endif()
  set(nvcc ${CHURNLAB_NVCC} -std=c++20 -ccbin ${CMAKE_CXX_COMPILER})
  # A toolkit that is too old, is incomplete or refuses this compiler must not stop the CPU build.
  set(probe ${CMAKE_CURRENT_BINARY_DIR}/nvcc_probe.cu)
  file(WRITE ${probe} "#include <cuda_runtime.h>\n")
  execute_process(COMMAND ${nvcc} -E ${probe} RESULT_VARIABLE failed OUTPUT_QUIET ERROR_VARIABLE why)
  if(failed)
    message(WARNING "${CHURNLAB_NVCC} cannot build the CUDA engine:\n${why}")
    return()
  endif()

  # The runtime must come from the compiler's toolkit. Only nvcc knows where that is: the program
  # on PATH is often a script that calls the real one.
  execute_process(COMMAND ${nvcc} --dryrun ${probe} OUTPUT_QUIET ERROR_VARIABLE plan)
  string(REGEX MATCH "#\\$ LIBRARIES=([^\n]*)" line "${plan}")
  separate_arguments(folders UNIX_COMMAND "${CMAKE_MATCH_1}")
  list(TRANSFORM folders REPLACE "^-L" "")
  find_library(CHURNLAB_CUDART cudart_static PATHS ${folders} NO_DEFAULT_PATH)
  if(NOT CHURNLAB_CUDART)
    message(WARNING "${CHURNLAB_NVCC} cannot build the CUDA engine: no cudart_static in '${folders}'")
    return()
  endif()
  set(${out} ${nvcc} PARENT_SCOPE)
endfunction()

function(add_cuda_engine target)
  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  cmake_path(SET src NORMALIZE ${here}/../../..)

  # Compiled even when unused, so that every build checks it.
  add_library(churnlab_cuda_absent OBJECT ${here}/absent.cc)
  target_include_directories(churnlab_cuda_absent PRIVATE ${src})

  set(nvcc "")
  if(CHURNLAB_CUDA)
    find_nvcc(nvcc)
  endif()
  if(NOT nvcc)
    message(STATUS "CUDA engine: not built")
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:churnlab_cuda_absent>)
    return()
  endif()
  message(STATUS "CUDA engine: built with ${CHURNLAB_NVCC}")

  # A kernel that calls a host function is otherwise only a warning, and fails on the GPU.
  set(warnings -Xcompiler=-Wall,-Wextra,-Wshadow,-Wno-restrict --Werror=cross-execution-space-call)
  if(CHURNLAB_WARNINGS_AS_ERRORS)
    list(APPEND warnings -Xcompiler=-Werror --Werror=all-warnings)
  endif()
  # Machine code for Ampere, Ada and Hopper; the driver compiles the PTX for Turing and later GPUs.
  set(architectures -arch=compute_75 -code=compute_75,sm_80,sm_90)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/cuda_engine.o)
  add_custom_command(OUTPUT ${object}
    COMMAND ${nvcc} -O2 ${architectures} ${warnings} -Xcompiler=-fPIC -I${src}
      --expt-relaxed-constexpr -MD -MF ${object}.d -c ${here}/cuda_engine.cu -o ${object}
    DEPENDS ${here}/cuda_engine.cu
    DEPFILE ${object}.d
    COMMENT "Building the CUDA engine"
    VERBATIM)
  target_sources(${target} PRIVATE ${object})
  find_package(Threads REQUIRED)
  target_link_libraries(${target} PRIVATE ${CHURNLAB_CUDART} Threads::Threads ${CMAKE_DL_LIBS} rt)
endfunction()
