#include <utility>

#include "models/synth/rules/kinds.h"

namespace churnlab {
namespace {

using RuleDuty = RuleBook::Duty;

// Its states were: plain, the remainder, each spike, and then each formula.
void ReadQuantity(const ModelReader& in, RuleBook& book) {
  const ColumnSpecs specs = book.specs();
  const size_t column = in.GetIndex("column", specs.size());
  book.SetForm(column, NumberForm::Load(in));
  if (in.Has("base")) {
    book.Add({MakeRemainder(column, Formula::Load(in.Child("base"), specs.size()),
                            in.Get<bool>("times"), specs),
              RuleDuty::kGives, 1});
  }
  int state = 2;
  const auto spikes = in.GetArray<double>("masses");
  in.Require(AllFinite(spikes), "masses");
  for (const double spike : spikes) book.Add({MakeSpike(column, spike), RuleDuty::kGives, state++});
  bool always = in.Get<bool>("always");
  for (const ModelReader& formula : in.List("equals")) {
    book.Add({MakeEquality(column, Formula::Load(formula, specs.size()), specs),
              std::exchange(always, false) ? RuleDuty::kAlwaysGives : RuleDuty::kGives, state++});
  }
}

}  // namespace

void ReadFormat1Rules(const ModelReader& in, RuleBook& book) {
  if (!in.Has("orders")) return;
  const ColumnSpecs specs = book.specs();
  for (const ModelReader& item : in.List("quantities")) ReadQuantity(item, book);
  const auto orders = in.GetArray<uint32_t>("orders");
  for (size_t i = 0; i < orders.size(); i += 3) {
    in.Require(i + 3 <= orders.size() && std::max(orders[i], orders[i + 1]) < specs.size(),
               "orders");
    book.Add({MakeOrder(orders[i], orders[i + 1], orders[i + 2] != 0)});
  }
  const auto read = [&](const char* list, ConstraintLoad* load, RuleDuty duty) {
    for (const ModelReader& item : in.List(list))
      book.Add({load(item, item.GetIndex("result", specs.size()), specs), duty});
  };
  read("recodings", LoadRecoding, RuleDuty::kAlwaysGives);
  read("guides", LoadRecoding, RuleDuty::kSteers);
  read("bandings", LoadBanding, RuleDuty::kChecks);
  for (const ModelReader& item : in.List("checks"))
    book.Add({LoadEquality(item, item.GetIndex("column", specs.size()), specs)});
}

}  // namespace churnlab
