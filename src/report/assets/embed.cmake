# Compiles the style sheet and the scripts into `target`. The scripts become one module, so their
# names must differ, and each must come after those that it imports.
function(embed_page_assets target)
  set(folder ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(scripts page.js inference.js what_if.js planner.js customers.js)
  list(TRANSFORM scripts PREPEND ${folder}/)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/page.css ${scripts})
  file(READ ${folder}/page.css style)
  set(script "")
  foreach(file IN LISTS scripts)
    file(READ ${file} text)
    string(REGEX REPLACE "\n(import [^\n]*|export )" "\n" text "${text}")
    string(APPEND script "${text}")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/page_assets.cc)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "report/assets/assets.h"
const std::string_view churnlab::kStyleSheet = R"asset(@style@)asset";
const std::string_view churnlab::kScript = R"asset(@script@)asset";
]])
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
