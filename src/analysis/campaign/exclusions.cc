#include "analysis/campaign/exclusions.h"

#include "base/fail.h"
#include "base/text.h"
#include "data/table/columns.h"
#include "data/table/text_shapes.h"

namespace churnlab {
namespace {

// A text's runs of letters and of digits, whatever their lengths: "K-1001" is "a9".
std::string RoughShape(const std::string& text) {
  std::string shape = MaskOf(Fold(text));
  std::erase_if(shape, [](char c) { return c != 'a' && c != '9' && c != '@'; });
  shape.erase(std::unique(shape.begin(), shape.end()), shape.end());
  return shape.find('@') != std::string::npos ? "@" : shape.size() > 3 ? "mixed" : shape;
}

}  // namespace

Exclusions::Exclusions(const Table& list, std::string id) : name_(list.name), id_(std::move(id)) {
  if (list.columns.empty()) return;
  const Column* column = list.columns.size() == 1 ? &list.columns.front() : FindColumn(list, id_);
  if (column == nullptr) {
    Fail(
        "{} has the columns {}, and none is the customers' identifier{}. For [[exclude]], keep "
        "only the column that names them.",
        name_, QuoteList(ColumnNames(list)), id_.empty() ? "" : ", " + Quote(id_));
  }
  // The list may have no header, or a title above it.
  constexpr size_t kMostHeadings = 8;
  const auto add = [&](const std::string& text) {
    if (headings_.size() < kMostHeadings) headings_.push_back(text);
    listed_.Add(text);
  };
  add(column->spec.name);
  for (size_t row = 0; row < column->size(); ++row) {
    ++(column->IsMissing(row) ? blanks_ : entries_);
    if (column->IsMissing(row)) continue;
    add(column->Text(row));
    shapes_.insert(RoughShape(column->Text(row)));
  }
}

const Column& Exclusions::ColumnToMatch(const Table& batch) {
  for (const std::string& heading : headings_) {
    const Column* column = FindColumn(batch, heading, ColumnType::kText);
    if (column == nullptr) column = FindColumn(batch, heading);
    headed_ = column != nullptr;
    if (headed_) return *column;
  }
  if (const Column* id = FindColumn(batch, id_)) return *id;
  Fail(
      "{} cannot be matched with {}, which has no identifier and no column {}. Give the list "
      "the name of a column as its header.",
      name_, batch.name, Quote(headings_.front()));
}

std::vector<bool> Exclusions::Match(const Table& batch) {
  std::vector<bool> listed(batch.rows());
  if (listed_.empty()) return listed;
  const Column& column = ColumnToMatch(batch);
  for (size_t row = 0; row < listed.size(); ++row) {
    listed[row] = !column.IsMissing(row) && listed_.Contains(column.Text(row));
    matches_ += listed[row] ? 1 : 0;
    alike_ = alike_ || (!column.IsMissing(row) && shapes_.contains(RoughShape(column.Text(row))));
  }
  return listed;
}

void Exclusions::Report(const std::string& customers, Context& context) const {
  if (blanks_ > 0) {
    context.Warn(fmt::format("{} has {} with no {}. Whoever they stand for may be contacted.",
                             name_, Counted(blanks_, "row"), Quote(headings_.front())));
  }
  if (listed_.empty() || (headed_ && entries_ == 0)) return;
  if (matches_ > 0) {
    context.Note(
        fmt::format("The do-not-contact list {} has {} below its first, and matches {} of {}.",
                    name_, Counted(entries_, "line"), Counted(matches_, "row"), customers));
    return;
  }
  // Of so many who asked not to be contacted, some would still be customers.
  constexpr size_t kLongList = 20;
  if (entries_ > 0 && (!alike_ || entries_ >= kLongList)) {
    Fail(
        "None of the {} of the do-not-contact list {} matches a customer in {}, so it would "
        "protect nobody. Check that it holds their identifiers, or head it with the name of the "
        "column to match.",
        Counted(entries_, "line"), name_, customers);
  }
  context.Warn(
      fmt::format("Nobody in {} is on the do-not-contact list {}. Check that it holds "
                  "identifiers, or is headed by the name of the column to match.",
                  customers, name_));
}

}  // namespace churnlab
