#include <algorithm>
#include <array>
#include <utility>

#include "base/file_kind.h"
#include "base/text.h"
#include "data/io/formats/readers.h"
#include "data/io/formats/text/csv_tokenizer.h"
#include "data/io/formats/text/text_formats.h"

namespace churnlab {
namespace {

// Web applications often save these under the name .xls.
bool IsMarkupOrPdf(std::string_view start) {
  const std::string first = Fold(Printable(Trim(start).substr(0, 12)));
  constexpr std::array kMarks = {"<?xml", "<!doctype", "<html", "<table", "%pdf-"};
  return std::ranges::any_of(kMarks, [&](const char* mark) { return first.starts_with(mark); });
}

}  // namespace

void ReadTextFile(ByteSource bytes, const ReadJob& job) {
  TextStream text(std::move(bytes), job);
  if (job.options.delimiter) return ReadDelimited(text, std::nullopt, job);
  if (LooksLikeJson(text)) return ReadJson(text, job);
  if (LooksLikeArff(text)) return ReadArff(text, job);
  if (IsMarkupOrPdf(text.start())) FailWithKind(text.name(), text.start());
  const std::optional<char> guess = GuessDelimiter(std::string(text.start()));
  if (job.is_list || !ReadIfAligned(text, guess, job)) ReadDelimited(text, guess, job);
}

}  // namespace churnlab
