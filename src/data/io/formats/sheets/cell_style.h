#pragma once

#include <map>
#include <string>
#include <vector>

// What a spreadsheet's number formats say about its values: ECMA-376, part 1, section 18.8.30.
namespace churnlab {

struct CellStyle {
  bool date = false;
  // In days. A smaller value is a time of day or a duration, even if `date` is set.
  double earliest_date = 0;
  // For a format such as 000, which shows a code with its leading zeros.
  size_t code_width = 0;
};

struct CellValue {
  std::string text;
  bool stored_number = false;
};

class CellStyles {
 public:
  // Formats come before the styles that use them.
  void DefineFormat(int id, std::string_view code);
  void AddStyle(int format_id);
  void CountDatesFrom1904(bool from_1904) { from_1904_ = from_1904; }

  // A number as its style shows it. `digits` are as stored, and may be more than a double holds.
  [[nodiscard]] CellValue Show(double number, size_t style_index,
                               std::string_view digits = "") const;

 private:
  std::map<int, CellStyle> formats_;
  std::vector<CellStyle> styles_;
  bool from_1904_ = false;
};

}  // namespace churnlab
