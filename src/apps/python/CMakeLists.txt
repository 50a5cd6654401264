file(GLOB sources CONFIGURE_DEPENDS *.cc)
pybind11_add_module(_core NO_EXTRAS ${sources})
target_link_libraries(_core PRIVATE churnlab_apps_cli)
# The layers' symbols must not meet those of other modules in the process.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)

if(SKBUILD)
  # From lib/python3.N/site-packages/churnlab to the libraries of whichever environment it is in.
  set_target_properties(_core PROPERTIES INSTALL_RPATH "$ORIGIN/../../..")
  install(TARGETS _core LIBRARY DESTINATION churnlab)
  return()
endif()

# With this folder's parent on PYTHONPATH, the package runs from the checkout.
set(package ${PROJECT_BINARY_DIR}/python/churnlab)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/churnlab/*.py)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()
