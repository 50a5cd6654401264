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

// A column of the user's gives way to one of ours.
std::string ClearOfOurs(const std::string& name) {
  const bool ours =
      IsOneOf(name, {"churn_probability", "contact", "control", "expected_gain", "rank"}) ||
      (name.starts_with("reason_") && IsAllDigits(name.substr(name.find('_') + 1)));
  return ours ? name + "_original" : name;
}

}  // namespace

Table MakeDraft(Column id, std::vector<double> risks, std::vector<double> gains,
                std::vector<Column> reasons, std::vector<Column> carried) {
  std::vector<std::string> names = {id.spec.name};
  for (const Column& column : carried) names.push_back(column.spec.name);
  names = RenameUniquely(names, ClearOfOurs);
  id.spec.name = names.front();
  Table draft;
  draft.columns.push_back(std::move(id));
  draft.columns.push_back(
      {{.name = "churn_probability", .decimals = kRiskDecimals, .padded_decimals = kRiskDecimals},
       std::move(risks)});
  draft.columns.push_back(
      {{.name = "expected_gain", .decimals = kGainDecimals, .padded_decimals = kGainDecimals},
       std::move(gains)});
  for (Column& column : reasons) draft.columns.push_back(std::move(column));
  for (size_t i = 0; i < carried.size(); ++i)
    draft.columns.emplace_back(std::move(carried[i])).spec.name = names[i + 1];
  return draft;
}

Table MakeScores(Table draft, std::span<const Prospect> prospects, const SheetLayout& layout) {
  const size_t carried = kDraftReasons + layout.reasons;
  Table scores{.name = "scores"};
  MoveColumns(draft, kDraftId, kDraftGain, scores);
  scores.columns.push_back(Flags("contact", prospects, Standing::kContact));
  MoveColumns(draft, kDraftReasons, carried, scores);
  if (layout.ranks) scores.columns.push_back(Ranks(prospects));
  if (layout.gains) MoveColumns(draft, kDraftGain, kDraftReasons, scores);
  if (layout.controls) scores.columns.push_back(Flags("control", prospects, Standing::kControl));
  MoveColumns(draft, carried, draft.columns.size(), scores);
  return scores;
}

Table MakeCalls(Table draft, std::span<const Prospect> prospects, const SheetLayout& layout) {
  Table calls{.name = "calls", .columns = {Ranks(prospects)}};
  MoveColumns(draft, kDraftId, kDraftReasons, calls);
  calls.columns.push_back(Flags("contact", prospects, Standing::kContact));
  if (layout.controls) calls.columns.push_back(Flags("control", prospects, Standing::kControl));
  MoveColumns(draft, kDraftReasons, draft.columns.size(), calls);
  return calls;
}

}  // namespace churnlab
