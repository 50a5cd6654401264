#include "analysis/campaign/untreated_rows.h"

#include "base/fail.h"
#include "base/text.h"
#include "data/table/levels.h"

namespace churnlab {

UntreatedRows::UntreatedRows(const ChurnModel::Parts& model, const Table& list)
    : model_(model), list_name_(list.name) {
  if (list.columns.empty()) return;
  const PastList& past = list_.emplace(list);
  counts_.control_weight = past.controls() == 0 ? 0
                                                : static_cast<double>(past.rows().size()) /
                                                      static_cast<double>(past.controls());
}

void UntreatedRows::AlsoReadOffers(Schema& schema) const {
  if (!list_ && model_.uplift) AlsoRead(model_.uplift->treatment, ColumnType::kText, schema);
}

RowList UntreatedRows::Keep(const Table& batch, const RowList& rows, const Labels& labels) {
  const Column* ids = list_ ? FindColumn(batch, model_.id) : nullptr;
  if (list_ && ids == nullptr)
    Fail("[[list]] needs the customers' identifier, in the model and in {}.", batch.name);
  const Column* offers =
      !list_ && model_.uplift ? FindColumn(batch, model_.uplift->treatment) : nullptr;
  const auto had_offer = [&](const std::string& offer) {
    const std::string& none = model_.uplift->untreated;
    return none.empty() ? !offer.empty() && !IsPlaceholder(offer)
                        : LevelKey(offer) != LevelKey(none) &&
                              !(TruthValue(none) && TruthValue(none) == TruthValue(offer));
  };
  RowList kept;
  for (const size_t row : rows) {
    const std::optional<size_t> place = list_ ? list_->Find(ids->Text(row)) : std::nullopt;
    listed_ += place ? 1 : 0;
    if (list_ && place ? !list_->IsControl(*place)
                       : offers != nullptr && had_offer(offers->Text(row))) {
      ++counts_.contacted;
      continue;
    }
    ++counts_.rows;
    counts_.positives += labels[row];
    for (owed_ += place ? counts_.control_weight : 1; owed_ >= 1; --owed_) kept.push_back(row);
  }
  return kept;
}

std::optional<Evaluation::Untreated> UntreatedRows::Finish(const std::string& table) const {
  if (list_ && listed_ == 0)
    Fail("{} has nobody who is on {}. Check that they share an identifier.", table, list_name_);
  return counts_.contacted > 0 ? std::optional(counts_) : std::nullopt;
}

}  // namespace churnlab
