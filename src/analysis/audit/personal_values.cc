#include "analysis/audit/attacks.h"

#include <fmt/format.h>

#include <unordered_set>

#include "base/text.h"

namespace churnlab {
namespace {

using TextSet = std::unordered_set<std::string>;

// Without letter case or punctuation, which another tool may write in its own way.
void AddTexts(const Column& column, TextSet& texts) {
  for (size_t row = 0; row < column.size(); ++row) {
    std::string text = Fold(column.Text(row));
    std::erase_if(
        text, [](char c) { return std::string_view(" ()+-./").find(c) != std::string_view::npos; });
    if (!text.empty()) texts.insert(std::move(text));
  }
}

TextSet PlainTexts(const Table& table, const std::string& name) {
  TextSet texts;
  if (table.Find(name)) AddTexts(table.Get(name), texts);
  return texts;
}

// Unlike a name or a street, such a text does not come up by luck.
bool IsOnePersonsAlone(const std::string& text) {
  constexpr int kFewestDigits = 9;
  return text.find('@') != std::string::npos ||
         std::ranges::count_if(text, IsDigit) >= kFewestDigits;
}

}  // namespace

std::vector<std::string> FindRealText(const Table& train, const Table& holdout,
                                      const Table& synthetic, Context& context) {
  // A real column may have been copied under another name.
  TextSet renamed;
  for (const Column& column : synthetic.columns) {
    if (!train.Find(column.spec.name)) AddTexts(column, renamed);
  }
  std::vector<std::string> copied;
  for (const Column& column : train.columns) {
    const std::string& name = column.spec.name;
    if (column.spec.type != ColumnType::kText) continue;
    const TextSet drawn = synthetic.Find(name) ? PlainTexts(synthetic, name) : renamed;
    const TextSet members = PlainTexts(train, name);
    const TextSet others = PlainTexts(holdout, name);
    const auto among_members = [&](const TextSet& texts) -> size_t {
      return std::ranges::count_if(texts,
                                   [&](const std::string& text) { return members.contains(text); });
    };
    const size_t repeated = among_members(drawn);
    if (repeated == 0) continue;
    context.Warn(fmt::format("Column {} of {} holds {} of real customers.", Quote(name),
                             synthetic.name, Counted(repeated, "value")));
    const bool telling = std::ranges::any_of(drawn, [&](const std::string& text) {
      return members.contains(text) && IsOnePersonsAlone(text);
    });
    // Another tool's serial numbers meet the real ones by chance.
    if (column.spec.role == Role::kId && !telling && std::ranges::all_of(members, IsAllDigits))
      continue;
    // Common values are found more often, so only those of one side alone are compared.
    Hits hits;
    for (const std::string& text : members) {
      if (!others.contains(text)) hits.Add(/*member=*/true, drawn.contains(text));
    }
    for (const std::string& text : others) {
      if (!members.contains(text)) hits.Add(/*member=*/false, drawn.contains(text));
    }
    // Luck repeats a training value in other rows about as often as in the training rows.
    const size_t repeats = FindDistinct(column).present() - members.size();
    const bool never_by_luck =
        hits.other_hits == 0 &&
        (telling || (among_members(others) == 0 && repeated >= 3 + 8 * repeats));
    const bool far_more_often =
        hits.MemberRate() > 2 * hits.OtherRate() && hits.Chance() < kBeyondChance;
    if (never_by_luck || far_more_often) copied.push_back(name);
  }
  return copied;
}

}  // namespace churnlab
