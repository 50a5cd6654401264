#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "data/io/formats/sheets/compound_file.h"

namespace churnlab {

// Walks the records of an .xls file's workbook stream: [MS-XLS], section 2.1.4. Reading past the
// end of a record goes on into its continuation, and is refused if it has none.
class BiffRecords {
 public:
  // `encoding` is that of Excel 95's text, and empty for later versions, which have Unicode.
  BiffRecords(std::string_view stream, const std::string& name, std::string encoding = "")
      : rest_(stream), name_(name), encoding_(std::move(encoding)) {}

  // Moves to the next record, and returns its type.
  uint16_t Next();
  [[nodiscard]] size_t left() const { return body_.size(); }
  [[nodiscard]] bool Continues() const;
  void UseEncoding(std::string encoding) { encoding_ = std::move(encoding); }

  template <typename T>
  T Take() {
    if (body_.empty()) Continue();
    const T number = NumberAt<T>(body_, 0, name_);
    body_.remove_prefix(sizeof(T));
    return number;
  }
  void Skip(size_t bytes);
  // A string of so many characters, as UTF-8.
  std::string TakeText(size_t length);

 private:
  void Continue();

  std::string_view rest_;
  std::string_view body_;
  const std::string& name_;
  std::string encoding_;
};

}  // namespace churnlab
