#pragma once

#include <functional>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "base/store/zip.h"
#include "data/io/formats/sheets/cell_style.h"
#include "data/io/formats/sheets/spreadsheet.h"

// The parts of an .xlsx file that its cells refer to: ECMA-376, part 1, section 18.
namespace churnlab {

struct Workbook {
  std::vector<SheetTab> tabs;
  // By tab, the zip entry.
  std::vector<std::string> sheet_parts;
  std::vector<std::string> shared_strings;
  CellStyles styles;
  // Set by programs that cannot compute formulas, and save 0 for each.
  bool recalculates = false;
};

bool IsWorkbook(const ZipReader& zip);
Workbook LoadWorkbook(const ZipReader& zip);

[[noreturn]] void FailDamagedPart(const ZipReader& zip, const std::string& part);

// Visits each element called `item` inside `container`, holding only a few of them at a time.
// Returns whether the part has the container.
bool ForEachElement(const ZipReader& zip, const std::string& part, std::string_view container,
                    std::string_view item, const std::function<void(pugi::xml_node)>& visit,
                    const std::function<void(double)>& progress = {});

// Some writers give every element a namespace prefix.
std::string_view LocalName(const char* name);
pugi::xml_node Child(pugi::xml_node parent, std::string_view local_name);

// Characters that XML cannot hold are written _x000D_, and a literal "_x" as _x005F_x.
std::string Unescape(std::string_view text);

// The text of a shared or inline string: its runs joined, without phonetic guides.
std::string RichText(pugi::xml_node node);

}  // namespace churnlab
