#include "data/io/formats/json/json_stream.h"

#include <algorithm>
#include <istream>
#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "data/table/cell_format.h"

namespace churnlab {
namespace {

class JsonBuffer final : public std::streambuf {
 public:
  explicit JsonBuffer(TextStream& text) : text_(text) {}

  [[noreturn]] void Refuse(std::string_view fault) const {
    Fail("{}, line {}: {}.", text_.name(), line_ + std::count(eback(), gptr(), '\n'), fault);
  }

  void Hold(size_t bytes) {
    if ((held_ += bytes) <= kMaxHeldBytes) return;
    Refuse(fmt::format(
        "one JSON value takes over {} MB, which is the limit. Save the table as a list of rows, or "
        "as JSON Lines",
        kMaxHeldBytes >> 20));
  }
  void Release() { held_ = 0; }

  bool AtEnd() {
    while (std::isspace(sgetc()) != 0) sbumpc();
    return sgetc() == EOF;
  }

 private:
  int_type underflow() override {
    line_ += std::ranges::count(chunk_, '\n');
    chunk_.clear();
    for (std::string raw; chunk_.empty() && text_.Append(raw); raw.clear()) {
      for (const char c : raw) Pass(c);
    }
    setg(chunk_.data(), chunk_.data(), chunk_.data() + chunk_.size());
    Hold(chunk_.size());
    return chunk_.empty() ? traits_type::eof() : traits_type::to_int_type(chunk_.front());
  }

  void Pass(char c) {
    constexpr size_t kLongestWord = 10;
    if (!in_string_ && (IsAsciiLetter(c) || c == '-') && word_.size() < kLongestWord) {
      word_ += c;
      return;
    }
    if (!word_.empty()) {
      chunk_ += IsOneOf(word_, {"NaN", "Infinity", "-Infinity"}) ? "null" : word_;
      word_.clear();
    }
    chunk_ += c;
    if (c == '"' && !escaped_) in_string_ = !in_string_;
    escaped_ = c == '\\' && !escaped_;
  }

  TextStream& text_;
  std::string chunk_;
  // Letters outside a string, until it is clear what they spell.
  std::string word_;
  bool in_string_ = false;
  bool escaped_ = false;
  size_t line_ = 1;
  size_t held_ = 0;
};

class JsonBuilder final : public nlohmann::json::json_sax_t {
 public:
  JsonBuilder(JsonBuffer& buffer, const std::function<void(JsonValue&)>& take)
      : buffer_(buffer), take_(take) {}

  bool null() override { return Add(Kind::kText, ""); }
  bool boolean(bool value) override { return Add(Kind::kText, value ? "TRUE" : "FALSE"); }
  bool number_integer(int64_t value) override { return Add(Kind::kNumber, std::to_string(value)); }
  bool number_unsigned(uint64_t value) override {
    return Add(Kind::kNumber, std::to_string(value));
  }
  // An identifier may have more digits than any number type.
  bool number_float(double value, const std::string& written) override {
    return Add(Kind::kNumber, IsAllDigits(written) ? written : FormatNumber(value));
  }
  bool string(std::string& text) override {
    std::erase(text, '\0');
    return Add(Kind::kText, std::string(Trim(text)));
  }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool key(std::string& name) override {
    key_ = Trim(name);
    return true;
  }
  bool start_object(size_t /*size*/) override { return Open(Kind::kObject); }
  bool start_array(size_t /*size*/) override { return Open(Kind::kList); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }

  bool parse_error(size_t /*position*/, const std::string& token,
                   const nlohmann::json::exception& error) override {
    const std::string_view cause = error.what();
    if (HasPart(cause, "unexpected end of input") || HasPart(cause, "missing closing quote"))
      buffer_.Refuse("the JSON ends too soon. The file may be cut short");
    buffer_.Refuse(fmt::format("this is not valid JSON, near {}", Quote(Shorten(token, 60))));
  }

  JsonValue& root() { return open_.front().items.front(); }

 private:
  using Kind = JsonValue::Kind;

  bool Add(Kind kind, std::string text) {
    buffer_.Hold(sizeof(JsonValue));
    open_.back().items.push_back({kind, std::exchange(key_, {}), std::move(text)});
    return true;
  }

  bool Open(Kind kind) {
    constexpr size_t kDeepest = 100;
    if (open_.size() > kDeepest)
      buffer_.Refuse(fmt::format("values are nested over {} deep, which is the limit", kDeepest));
    buffer_.Hold(sizeof(JsonValue));
    open_.push_back({kind, std::exchange(key_, {})});
    return true;
  }

  bool Close() {
    JsonValue value = std::move(open_.back());
    open_.pop_back();
    if (open_.size() == 2 && open_.back().is_list()) {
      take_(value);
      if (open_.back().items.empty()) buffer_.Release();
    } else {
      open_.back().items.push_back(std::move(value));
    }
    return true;
  }

  JsonBuffer& buffer_;
  const std::function<void(JsonValue&)>& take_;
  // The values being read, outermost first, after one that receives the whole.
  std::vector<JsonValue> open_{1};
  std::string key_;
};

}  // namespace

void ParseJson(TextStream& text, const std::function<void(JsonValue&)>& take_row,
               const std::function<void(JsonValue&, bool alone)>& take_value) {
  JsonBuffer buffer(text);
  for (bool first = true; !buffer.AtEnd(); first = false) {
    buffer.Release();
    JsonBuilder builder(buffer, take_row);
    std::istream stream(&buffer);
    nlohmann::json::sax_parse(stream, &builder, nlohmann::json::input_format_t::json,
                              /*strict=*/false);
    take_value(builder.root(), first && buffer.AtEnd());
  }
}

}  // namespace churnlab
