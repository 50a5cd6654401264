# What `cmake --install` and `cpack` give: the command, and two shared libraries for find_package.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The arguments after `name` are the layers that define its public functions; they pull in the rest.
function(add_public_library target name)
  list(TRANSFORM ARGN PREPEND churnlab_ OUTPUT_VARIABLE layers)
  list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  add_library(${target} SHARED ${objects})
  target_link_libraries(${target} PRIVATE ${layers})
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
  target_compile_features(${target} INTERFACE cxx_std_20)
  target_include_directories(${target} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  # Releases keep the source interface, not the binary one.
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} INSTALL_RPATH_USE_LINK_PATH ON
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  add_library(churnlab::${name} ALIAS ${target})
endfunction()

set(scoring_layers base data_table data_io models_predict models_predict_lifetime models_predict_sql
  analysis_campaign)
add_public_library(churnlab_scoring scoring ${scoring_layers})
add_public_library(churnlab_library churnlab ${scoring_layers} models_bayes models_bayes_formats models_synth
  analysis_experiment analysis_lifetime analysis_serving jobs)
set_target_properties(churnlab_library PROPERTIES OUTPUT_NAME churnlab)
set_target_properties(churnlab PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/churnlab)
write_basic_package_version_file(churnlabConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS churnlab)
install(TARGETS churnlab_library churnlab_scoring EXPORT churnlab)
install(EXPORT churnlab NAMESPACE churnlab:: FILE churnlabConfig.cmake DESTINATION ${config_folder})
install(FILES ${PROJECT_BINARY_DIR}/churnlabConfigVersion.cmake DESTINATION ${config_folder})
install(DIRECTORY include/churnlab TYPE INCLUDE)
install(FILES README.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "churnlab developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "customer churn: risks, reasons and synthetic tables")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "From a raw customer table, churnlab tells who is likely to leave, why, and whom
it pays to contact. This package has the command and the C++ library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS graphviz)
include(CPack)
