#include "models/synth/rules/declared.h"

#include "base/fail.h"
#include "base/text.h"
#include "data/table/cell_format.h"
#include "models/synth/rules/kinds.h"

namespace churnlab {
namespace {

class RuleReader {
 public:
  RuleReader(std::string_view option, const std::string& text, ColumnSpecs specs)
      : option_(option), whole_(text), rest_(text), specs_(specs) {}

  bool Take(std::string_view word) { return TakePrefix(rest_ = Trim(rest_), word); }

  [[noreturn]] void Refuse(std::string_view why) const {
    Fail("{} {}: {}.", Spell(option_), Quote(whole_), why);
  }
  void RequireEnd() {
    if (!Trim(rest_).empty()) Refuse(Quote(Trim(rest_)) + " cannot follow here");
  }

  // The longest name that fits, since a name may hold spaces and signs.
  std::optional<size_t> TakeColumn() {
    rest_ = Trim(rest_);
    std::optional<size_t> best;
    size_t longest = 0;
    for (size_t c = 0; c < specs_.size(); ++c) {
      for (const std::string& name : {specs_[c].name, '"' + specs_[c].name + '"'}) {
        if (name.size() <= longest || !rest_.starts_with(name)) continue;
        const char next = name.size() < rest_.size() ? rest_[name.size()] : ' ';
        if (IsAsciiLetter(next) || IsDigit(next) || next == '_') continue;
        best = c;
        longest = name.size();
      }
    }
    rest_.remove_prefix(longest);
    return best;
  }

  size_t RequireColumn() {
    if (const std::optional<size_t> column = TakeColumn()) return *column;
    std::vector<std::string> names;
    for (const ColumnSpec& spec : specs_) names.push_back(spec.name);
    Refuse(fmt::format("{} does not start with a column that is learnt. Those are {}", Quote(rest_),
                       QuoteList(names)));
  }

  size_t RequireQuantity(size_t column) const {
    if (specs_[column].type == ColumnType::kCategory || specs_[column].role == Role::kTarget)
      Refuse(Quote(specs_[column].name) + " is not learnt as a number or a date");
    return column;
  }

  RowList TakeColumns() {
    RowList columns = {RequireColumn()};
    while (Take(",")) columns.push_back(RequireColumn());
    return columns;
  }

  Formula TakeFormula(size_t result) {
    Formula sum;
    const double unit = NaturalUnit(specs_[result]);
    for (double sign = Take("-") ? -1 : 1; sign != 0; sign = Take("+") ? 1 : Take("-") ? -1 : 0) {
      Formula term = TakeTerm(sign);
      if (term.kind != Formula::Kind::kSum) {
        if (!sum.operands.empty() || sum.offset != 0 || !Trim(rest_).empty())
          Refuse("a product or a ratio of two columns must stand alone");
        return term;
      }
      if (term.operands.empty()) {
        sum.offset += term.weights[0] * unit;
      } else {
        sum.operands.push_back(term.operands[0]);
        sum.weights.push_back(term.weights[0] * unit / NaturalUnit(specs_[term.operands[0]]));
      }
    }
    if (sum.operands.empty()) Refuse("the formula names no column");
    return sum;
  }

 private:
  // Numbers and up to two columns, multiplied or divided.
  Formula TakeTerm(double sign) {
    Formula term{Formula::Kind::kSum, {}, {sign}};
    for (bool divides = false, more = true; more;
         divides = Take("/"), more = divides || Take("*") || Take("×")) {
      std::optional<size_t> column = TakeColumn();
      if (!column) {
        const std::string digits(TakeWhile(rest_, [](char c) { return IsDigit(c) || c == '.'; }));
        if (const std::optional<double> number = ParseValue(digits, /*date=*/false)) {
          term.weights[0] *= divides ? 1 / *number : *number;
          continue;
        }
        column = RequireColumn();
      }
      if (term.operands.size() == 2 || (divides && term.operands.empty()))
        Refuse("a term may multiply two columns, or divide one by another, and no more");
      if (!term.operands.empty())
        term.kind = divides ? Formula::Kind::kRatio : Formula::Kind::kProduct;
      term.operands.push_back(static_cast<int>(RequireQuantity(*column)));
    }
    if (!(std::abs(term.weights[0]) < kLargestWeight))
      Refuse("a number in it is too large, or divides by 0");
    return term;
  }

  std::string_view option_;
  std::string_view whole_;
  std::string_view rest_;
  ColumnSpecs specs_;
};

}  // namespace

DeclaredRule DeclaredRule::Parse(const std::string& text, ColumnSpecs specs) {
  RuleReader reader("rule", text, specs);
  DeclaredRule rule{.result = reader.RequireColumn()};
  if (const bool less = reader.Take("<"); less || reader.Take(">")) {
    rule.kind = reader.Take("=") ? Kind::kAtMost : Kind::kBelow;
    reader.RequireQuantity(rule.result);
    rule.operands = {reader.RequireQuantity(reader.RequireColumn())};
    if (specs[rule.result].type != specs[rule.operands[0]].type)
      reader.Refuse("it compares a date with a number");
    if (less) std::swap(rule.result, rule.operands[0]);
  } else if (reader.Take("=")) {
    rule.formula = reader.TakeFormula(reader.RequireQuantity(rule.result));
    rule.operands = rule.formula.Columns();
  } else if (reader.Take("from")) {
    rule.kind = Kind::kFollows;
    rule.operands = reader.TakeColumns();
    if (rule.operands.size() > 2) reader.Refuse("a column may follow from two others at most");
  } else {
    reader.Refuse("after the column comes <, <=, >, >=, = or from");
  }
  reader.RequireEnd();
  if (std::ranges::count(rule.operands, rule.result) > 0)
    reader.Refuse("it has one column on both sides");
  return rule;
}

void Declare(const std::string& text, const CellGrid& cells, RuleBook& book, Context& context) {
  using Kind = DeclaredRule::Kind;
  const DeclaredRule rule = DeclaredRule::Parse(text, cells.specs);
  ConstraintPointer constraint =
      rule.kind == Kind::kEquals ? MakeEquality(rule.result, rule.formula, cells.specs)
      : rule.kind == Kind::kFollows
          ? MakeCombination(cells, rule.result, rule.operands)
          : MakeOrder(rule.operands[0], rule.result, rule.kind == Kind::kBelow);
  const Obedience found = constraint ? Obedience::Of(*constraint, cells) : Obedience();
  if (found.share() < 0.5)
    Fail("[[rule]] {} holds in fewer than half of the real rows.", Quote(text));
  if (found.obeyed < found.borne) {
    context.Warn(Message("[[rule]] {} is broken by {}. No synthetic row will break it.",
                         Quote(text), Counted(found.borne - found.obeyed, "real row")));
  }
  if (rule.kind != Kind::kEquals && (rule.kind != Kind::kFollows || !cells.continuous[rule.result]))
    return book.Add({std::move(constraint)});
  if (rule.result < cells.given)
    Fail(
        "[[rule]] {} sets a column that a customer's history keeps. Put one that changes on the "
        "left.",
        Quote(text));
  if (!book.Give(std::move(constraint), /*always=*/true, cells))
    Fail("[[rule]] {} sets a column that an earlier rule sets, or depends on.", Quote(text));
}

RowList ColumnsNamedIn(const std::string& text, ColumnSpecs specs) {
  RuleReader reader("no-rule", text, specs);
  RowList columns = reader.TakeColumns();
  reader.RequireEnd();
  return columns;
}

}  // namespace churnlab
