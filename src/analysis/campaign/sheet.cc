#include "analysis/campaign/sheet.h"

#include <cmath>

#include "analysis/campaign/money.h"
#include "base/text.h"
#include "models/predict/risk_model.h"

namespace churnlab {
namespace {

using Standing = Prospect::Standing;

Column Flags(const char* name, std::span<const Prospect> prospects, Standing standing) {
  Column flags{{.name = name}};
  for (const Prospect& prospect : prospects)
    flags.numbers.push_back(prospect.standing == standing ? 1 : 0);
  return flags;
}

Column Ranks(std::span<const Prospect> prospects) {
  Column ranks{{.name = "rank"}};
  for (const Prospect& prospect : prospects)
    ranks.numbers.push_back(prospect.rank == 0 ? NAN : static_cast<double>(prospect.rank));
  return ranks;
}

void MoveColumns(Table& from, size_t first, size_t end, Table& to) {
  for (size_t i = first; i < end; ++i) to.columns.push_back(std::move(from.columns[i]));
}

}  // namespace

bool IsOurColumn(const std::string& name) {
  return IsOneOf(name, {"churn_probability", "contact", "control", "expected_gain", "rank"}) ||
         (name.starts_with("reason_") && IsAllDigits(name.substr(name.find('_') + 1)));
}

Table MakeDraft(Column id, std::vector<double> risks, std::vector<double> gains,
                std::vector<Column> advice, std::vector<Column> carried) {
  std::vector<std::string> names = {id.spec.name};
  for (const Column& column : carried) names.push_back(column.spec.name);
  // A column of the user's gives way to one of ours.
  names = RenameUniquely(names, [&](const std::string& name) {
    const auto has_name = [&](const Column& column) { return column.spec.name == name; };
    return IsOurColumn(name) || std::ranges::any_of(advice, has_name) ? name + "_original" : name;
  });
  id.spec.name = names.front();
  Table draft;
  draft.columns.push_back(std::move(id));
  draft.columns.push_back(
      {{.name = "churn_probability", .decimals = kRiskDecimals, .padded_decimals = kRiskDecimals},
       std::move(risks)});
  draft.columns.push_back(
      {{.name = "expected_gain", .decimals = kGainDecimals, .padded_decimals = kGainDecimals},
       std::move(gains)});
  for (Column& column : advice) draft.columns.push_back(std::move(column));
  for (size_t i = 0; i < carried.size(); ++i)
    draft.columns.emplace_back(std::move(carried[i])).spec.name = names[i + 1];
  return draft;
}

Table MakeScores(Table draft, std::span<const Prospect> prospects, const SheetLayout& layout) {
  const size_t carried = kDraftAdvice + layout.advice;
  Table scores{.name = "scores"};
  MoveColumns(draft, kDraftId, kDraftGain, scores);
  scores.columns.push_back(Flags("contact", prospects, Standing::kContact));
  MoveColumns(draft, kDraftAdvice, carried, scores);
  if (layout.ranks) scores.columns.push_back(Ranks(prospects));
  if (layout.gains) MoveColumns(draft, kDraftGain, kDraftAdvice, scores);
  if (layout.controls) scores.columns.push_back(Flags("control", prospects, Standing::kControl));
  MoveColumns(draft, carried, draft.columns.size(), scores);
  return scores;
}

Table MakeCalls(Table draft, std::span<const Prospect> prospects, const SheetLayout& layout) {
  Table calls{.name = "calls", .columns = {Ranks(prospects)}};
  MoveColumns(draft, kDraftId, kDraftAdvice, calls);
  calls.columns.push_back(Flags("contact", prospects, Standing::kContact));
  if (layout.controls) calls.columns.push_back(Flags("control", prospects, Standing::kControl));
  MoveColumns(draft, kDraftAdvice, draft.columns.size(), calls);
  return calls;
}

}  // namespace churnlab
