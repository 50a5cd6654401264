#include "models/synth/stand_in.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "models/synth/fictional_values.h"

namespace churnlab {
namespace {

constexpr size_t kLongestNumber = 40;

// "SYN-", or else "SYN2-" and so on: the first with which none of the texts starts.
std::string UnusedPrefix(const std::vector<std::string>& texts) {
  std::string prefix = "SYN-";
  const auto starts_alike = [&](const std::string& text) {
    return Fold(text.substr(0, prefix.size())) == Fold(prefix);
  };
  for (int n = 2; std::ranges::any_of(texts, starts_alike); ++n) prefix = fmt::format("SYN{}-", n);
  return prefix;
}

}  // namespace

StandIn::StandIn(const Column& column, Owners owners) {
  const std::vector<std::string>& texts = column.texts;
  const auto blanks = std::ranges::count(texts, "");
  if (column.spec.role == Role::kPersonal) {
    blank_share_ = static_cast<double>(blanks) / static_cast<double>(texts.size());
    patterns_ = FictionalPatterns(column, owners);
    if (!patterns_.empty()) return;
  }
  const auto is_number = [](const std::string& text) {
    return text.empty() || (text.size() <= kLongestNumber && IsAllDigits(text));
  };
  if (column.spec.role == Role::kId && std::ranges::all_of(texts, is_number)) {
    // One digit longer than any real one.
    prefix_ = "9";
    digits_ = 1;
    for (const std::string& text : texts)
      digits_ = std::max(digits_, static_cast<int>(text.size()));
    return;
  }
  prefix_ = UnusedPrefix(texts);
  const auto has_at = [](const std::string& text) { return text.find('@') != std::string::npos; };
  // RFC 2606 reserves the domain.
  if (2 * std::ranges::count_if(texts, has_at) > std::ssize(texts) - blanks)
    suffix_ = "@example.invalid";
}

// Format 1 has neither patterns nor blanks.
StandIn::StandIn(const ModelReader& in)
    : patterns_(in.Has("patterns") ? in.Get<std::vector<std::string>>("patterns")
                                   : std::vector<std::string>()),
      prefix_(in.Get<std::string>("prefix")),
      digits_(static_cast<int>(in.GetIndex("digits", kLongestNumber + 1))),
      suffix_(in.Get<std::string>("suffix")),
      blank_share_(in.Has("blank_share") ? in.GetWithin("blank_share", 0, 1) : 0) {}

void StandIn::Save(ModelWriter out) const {
  out.Put("patterns", patterns_);
  out.Put("prefix", prefix_);
  out.Put("digits", digits_);
  out.Put("suffix", suffix_);
  out.Put("blank_share", blank_share_);
}

Column StandIn::Make(const ColumnSpec& spec, RowRange rows, uint64_t seed) const {
  // By pattern, the first row after those that it serves.
  std::vector<uint64_t> ends;
  for (const std::string& pattern : patterns_)
    ends.push_back((ends.empty() ? 0 : ends.back()) + CapacityOf(pattern));
  const RandomStream blanks{seed, Purpose::kStandIns};
  Column column{spec};
  for (uint64_t row = rows.first; row < rows.first + rows.count; ++row) {
    if (blanks.Uniform(row) < blank_share_) {
      column.texts.emplace_back();
    } else if (patterns_.empty()) {
      column.texts.push_back(fmt::format("{}{:0{}}{}", prefix_, row + 1, digits_, suffix_));
    } else {
      const uint64_t number = row % ends.back();
      const auto end = std::ranges::upper_bound(ends, number);
      column.texts.push_back(FillPattern(patterns_[end - ends.begin()], number));
    }
  }
  return column;
}

size_t RenameRareLevels(Column& category, const RowList& rows, const Groups& owners,
                        uint64_t seed) {
  ColumnSpec& spec = category.spec;
  std::vector<HolderCount> holders(spec.levels.size());
  for (const size_t row : rows) {
    if (!category.IsMissing(row)) holders[category.codes[row]].Add(owners[row]);
  }
  std::vector<int32_t> codes(holders.size(), kMissingCode);
  std::vector<std::string> levels;
  RowList rare;
  for (size_t code = 0; code < holders.size(); ++code) {
    if (holders[code].IsCommon()) {
      codes[code] = static_cast<int32_t>(levels.size());
      levels.push_back(spec.levels[code]);
    } else if (holders[code].count() > 0) {
      rare.push_back(code);
    }
  }
  std::erase_if(spec.value_labels, [&](const auto& entry) {
    return std::ranges::find(levels, entry.second) == levels.end();
  });
  // Levels are sorted, and their order would hint at their names.
  Shuffle(rare, {seed, Purpose::kStandIns, 1});
  const std::string prefix = UnusedPrefix(spec.levels);
  for (size_t i = 0; i < rare.size(); ++i) {
    codes[rare[i]] = static_cast<int32_t>(levels.size());
    levels.push_back(fmt::format("{}{:0{}}", prefix, i + 1, std::to_string(rare.size()).size()));
  }
  spec.levels = std::move(levels);
  for (int32_t& code : category.codes) code = code == kMissingCode ? code : codes[code];
  return rare.size();
}

}  // namespace churnlab
