file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(churnlab_apps_python OBJECT ${sources})
target_link_libraries(churnlab_apps_python PUBLIC churnlab_apps_cli pybind11::module Python::Module)
target_compile_options(churnlab_apps_python PRIVATE -fvisibility=hidden -O1)

# Makes churnlab._core. With `folder` on PYTHONPATH, the package then runs from the checkout.
function(add_python_package target folder)
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE churnlab_apps_python)
  # The layers' symbols must not meet those of other modules in the process.
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME _core
    SUFFIX .${Python_SOABI}.so LIBRARY_OUTPUT_DIRECTORY ${folder}/churnlab)
  file(MAKE_DIRECTORY ${folder}/churnlab)
  file(GLOB modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/churnlab/*.py)
  foreach(module IN LISTS modules)
    cmake_path(GET module FILENAME name)
    file(CREATE_LINK ${module} ${folder}/churnlab/${name} SYMBOLIC)
  endforeach()
endfunction()

add_python_package(_core ${PROJECT_BINARY_DIR}/python)
if(SKBUILD)
  # From lib/python3.N/site-packages/churnlab to the libraries of whichever environment it is in.
  set_target_properties(_core PROPERTIES INSTALL_RPATH "$ORIGIN/../../..")
  install(TARGETS _core LIBRARY DESTINATION churnlab)
endif()
