#include "analysis/campaign/past_list.h"

#include "analysis/campaign/sheet.h"
#include "base/fail.h"
#include "base/text.h"
#include "data/table/columns.h"
#include "data/table/levels.h"

namespace churnlab {

PastList::PastList(const Table& list) : is_control_(list.rows()) {
  const Column* contact = FindColumn(list, "contact");
  const Column* control = FindColumn(list, "control");
  const auto id = std::ranges::find_if(
      list.columns, [](const Column& column) { return !IsOurColumn(column.spec.name); });
  if ((contact == nullptr && control == nullptr) || id == list.columns.end())
    Fail(
        "{} is not a call list: it needs an identifier, and the column contact or control. It has "
        "{}.",
        list.name, QuoteList(ColumnNames(list)));
  if (id->spec.name == "row")
    Fail(
        "{} has row numbers, which do not say who is who in a later table. Train with [[id]], and "
        "score again.",
        list.name);
  ids_ = &*id;
  const auto is_marked = [](const Column* flags, size_t row) {
    return flags != nullptr && TruthValue(flags->Text(row)) == true;
  };
  for (size_t row = 0; row < list.rows(); ++row) {
    is_control_[row] = is_marked(control, row);
    if (!is_control_[row] && contact != nullptr && !is_marked(contact, row)) continue;
    if (ids_->IsMissing(row))
      Fail("{} lists a customer with a blank {}. Correct or remove that row.", list.name,
           Quote(id->spec.name));
    const auto [earlier, is_new] = exact_.try_emplace(ids_->Text(row), row);
    if (!is_new && is_control_[earlier->second] != is_control_[row])
      Fail("{} has {} both to contact and held back. Measure one list at a time.", list.name,
           Quote(earlier->first));
    if (!is_new) continue;
    rows_.push_back(row);
    controls_ += is_control_[row] ? 1 : 0;
  }
  for (size_t row = 0; row < list.rows(); ++row) {
    const std::string text = ids_->Text(row);
    const auto own = exact_.find(text);
    const std::optional<size_t> place =
        own == exact_.end() ? std::nullopt : std::optional(own->second);
    const auto [entry, is_new] = loose_.try_emplace(LooseId(text), place);
    if (entry->second != place) entry->second.reset();
  }
}

std::optional<size_t> PastList::Find(const std::string& id) const {
  if (const auto found = exact_.find(id); found != exact_.end()) return found->second;
  const auto found = loose_.find(LooseId(id));
  return found == loose_.end() ? std::nullopt : found->second;
}

}  // namespace churnlab
