// Finds, saves and loads a RuleBook, through the table of kinds.

#include "models/synth/rules/kinds.h"

#include "base/random/stream.h"
#include "base/registry.h"
#include "models/synth/holdings.h"
#include "models/synth/rules/declared.h"

namespace churnlab {
namespace {

struct ConstraintKind {
  std::string_view name;
  ConstraintFind* find;
  ConstraintLoad* load;
};

#define CHURNLAB_CONSTRAINT(...) ConstraintKind{__VA_ARGS__},
constexpr std::array kConstraintKinds = {CHURNLAB_CONSTRAINTS(CHURNLAB_CONSTRAINT)};

}  // namespace

RuleBook RuleBook::Find(const CellGrid& cells, const GeneratorOptions* options, Context& context) {
  constexpr size_t kMostRows = 4000;
  RuleBook book(cells.specs, cells.given);
  for (size_t c = cells.given; c < cells.width(); ++c) {
    if (!cells.continuous[c]) continue;
    book.forms_[c] = SafeRange(cells.specs[c], FindGrid(cells.specs[c], cells.values[c]),
                               HoldingsOf(cells.values[c], cells.owners));
  }
  if (options != nullptr) {
    for (const std::string& text : options->rules) Declare(text, cells, book, context);
    for (const std::string& text : options->no_rules)
      book.bans_.push_back(ColumnsNamedIn(text, cells.specs));
    RowList sample = AllRows(cells.rows());
    Shuffle(sample, {context.seed(), Purpose::kRelations});
    sample.resize(std::min(sample.size(), kMostRows));
    const RuleSearch search{cells, context, sample, FindLinks(cells, sample, context), book};
    for (const ConstraintKind& kind : kConstraintKinds) {
      context.ThrowIfCancelled();
      kind.find(search);
    }
  }
  book.Finish();
  return book;
}

RuleBook RuleBook::Load(const ModelReader& in, std::vector<ColumnSpec> specs, size_t given) {
  RuleBook book(std::move(specs), given);
  const size_t width = book.specs_.size();
  ReadFormat1Rules(in, book);
  for (const ModelReader& item : in.List("forms"))
    book.SetForm(item.GetIndex("column", width), NumberForm::Load(item));
  for (const ModelReader& item : in.List("rules")) {
    const auto name = item.Get<std::string>("kind");
    const ConstraintKind* kind = FindNamed(kConstraintKinds, name);
    if (kind == nullptr) in.FailUnknown("rule", name);
    book.Add({kind->load(item.Child("fields"), item.GetIndex("result", width), book.specs_),
              static_cast<Duty>(item.GetIndex("duty", 4)), item.Get<int>("state"),
              item.GetWithin("exceptions", 0, 1), item.GetWithin("tolerance", 0, 1)});
  }
  for (size_t column = 0; column < width; ++column)
    in.Require(!book.forms_[column] || book.specs_[column].type != ColumnType::kCategory, "forms");
  // Only a recoding can be trusted to give a level.
  for (const Rule& rule : book.rules_) {
    in.Require(rule.duty == Duty::kChecks || rule.constraint->kind() == "recoding" ||
                   (rule.duty != Duty::kSteers && book.forms_[rule.constraint->result()]),
               "rules");
  }
  book.Finish();
  return book;
}

void RuleBook::Save(ModelWriter out) const {
  for (size_t column = 0; column < specs_.size(); ++column) {
    if (!forms_[column]) continue;
    ModelWriter item = out.Append("forms");
    item.Put("column", static_cast<int>(column));
    forms_[column]->Save(item);
  }
  for (const Rule& rule : rules_) {
    ModelWriter item = out.Append("rules");
    item.Put("kind", std::string(rule.constraint->kind()));
    item.Put("result", static_cast<int>(rule.constraint->result()));
    item.Put("duty", static_cast<int>(rule.duty));
    item.Put("state", rule.state);
    item.Put("exceptions", rule.exceptions);
    item.Put("tolerance", rule.tolerance);
    rule.constraint->Save(item.Child("fields"));
  }
}

}  // namespace churnlab
