#include "models/synth/aiming.h"

#include <algorithm>
#include <cmath>

namespace churnlab {
namespace {

class Aimer {
 public:
  Aimer(const RuleBook& book, std::span<const RowWish::Aim> aims, RowDraft& draft)
      : book_(book), aims_(aims), draft_(draft) {}

  // Leaves the draft as it was if no move gives `target`, or another value that meets the aim.
  void Reach(const RowCondition& aim, double target) {
    const size_t column = aim.column;
    const RuleBook::Rule* giver = book_.GiverOf(column, draft_.parts[column].state);
    const bool plain = giver == nullptr || giver->constraint->operands().empty();
    if (plain && draft_.Move(column, target)) return;
    if (giver != nullptr && giver->constraint->rest() == Constraint::Rest::kValue)
      draft_.parts[column].number = target;

    // The lever that comes nearest, and of those that hit, the one that moves least.
    const std::vector<CellPart> start = draft_.parts;
    std::vector<CellPart> best = start;
    std::pair least(HUGE_VAL, HUGE_VAL);
    for (const size_t lever : book_.Ancestry(column)) {
      if (!IsLever(lever, column)) continue;
      const double shift = Solve(lever, column, target);
      const double value = draft_.values[column];
      if (const std::pair cost(aim.Admits(value) ? 0 : std::abs(value - target), shift);
          cost < least) {
        least = cost;
        best = draft_.parts;
      }
      draft_.parts = start;
    }
    draft_.parts = best;
    book_.Join(draft_);
    // A remainder can take up what is left. An exact formula cannot.
    if (!aim.Admits(draft_.values[column]) && giver != nullptr &&
        giver->constraint->rest() == Constraint::Rest::kRemainder)
      draft_.Move(column, target);
  }

 private:
  // Whether its own number is learnt, and free to move.
  [[nodiscard]] bool IsLever(size_t lever, size_t column) const {
    return lever != column && book_.form(lever) && !draft_.fixed[lever] &&
           !std::isnan(draft_.parts[lever].number) &&
           std::ranges::none_of(aims_, [&](const RowWish::Aim& aim) {
             return aim.condition.column == lever && aim.condition.low == aim.condition.high;
           });
  }

  // By the secant method. Returns how far the lever moved, as a share of its range.
  double Solve(size_t lever, size_t column, double target) {
    constexpr int kMostSteps = 8;
    const NumberForm form = book_.form(lever).value_or(NumberForm());
    const ColumnSpec& spec = book_.specs()[lever];
    book_.Join(draft_);
    const double start = draft_.values[lever];
    double before = start;
    double missed = draft_.values[column] - target;
    const double probe = std::max({(form.high - form.low) / 20, form.grid, Resolution(spec)});
    double next = start + (start + probe > form.high ? -probe : probe);
    for (int step = 0; step < kMostSteps && missed != 0 && std::isfinite(next); ++step) {
      next = form.Nearest(spec, next);
      if (next == before) break;
      draft_.Move(lever, next);
      book_.Join(draft_);
      const double misses = draft_.values[column] - target;
      const double slope = (misses - missed) / (next - before);
      before = next;
      missed = misses;
      next -= misses / slope;
    }
    return std::abs(before - start) / (form.high - form.low);
  }

  const RuleBook& book_;
  std::span<const RowWish::Aim> aims_;
  RowDraft& draft_;
};

}  // namespace

bool JoinAiming(const RowCodec& codec, std::span<const RowWish::Aim> aims,
                const RandomStream& stream, uint64_t row, RowDraft& draft) {
  const RuleBook& book = codec.book();
  for (const RowWish::Aim& aim : aims) {
    if (!book.form(aim.condition.column)) draft.parts[aim.condition.column].state = aim.level;
  }
  bool sound = book.Join(draft);
  for (uint32_t i = 0; i < aims.size(); ++i) {
    const RowCondition& condition = aims[i].condition;
    const std::optional<NumberForm>& form = book.form(condition.column);
    const std::optional<CoarseBins>& bins = codec.column(condition.column).bins;
    if (!form || !bins || condition.Admits(draft.values[condition.column])) continue;
    if (std::isnan(condition.low) || std::isnan(draft.values[condition.column])) return false;
    const double drawn = bins->DrawMeeting(aims[i].bin, condition, stream.Uniform(row, i));
    Aimer(book, aims, draft).Reach(condition, form->Nearest(book.specs()[condition.column], drawn));
    sound = book.Join(draft);
  }
  return sound && std::ranges::all_of(aims, [&](const RowWish::Aim& aim) {
           return aim.condition.Admits(draft.values[aim.condition.column]);
         });
}

}  // namespace churnlab
