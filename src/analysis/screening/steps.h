#pragma once

#include "analysis/screening/identifiers.h"
#include "analysis/screening/screening.h"
#include "base/text.h"

// The steps of Screen, in its order. A column keeps the first role that one of them gives it.
namespace churnlab {

// A dataset in the making, and what is known of its columns so far.
struct Screening {
  Dataset dataset;
  const RoleOptions& options;
  Context& context;
  std::optional<double> as_of;
  // By column: its distinct values, why it has its role, and whether --keep names it.
  std::vector<DistinctValues> values{width()};
  std::vector<std::string> reasons{width()};
  std::vector<bool> kept = std::vector<bool>(width());
  // The rows that are joined so far, for the dataset's Customers.
  GroupBuilder groups{dataset.table.rows()}, owners{dataset.table.rows()};
  // The rank and the number of values of the best identifier so far.
  std::pair<Identifier::Rank, size_t> id_standing{};
  // The column that --treatment names.
  std::optional<size_t> offers{};
  // By column, whether it may have decided who had an offer.
  std::vector<bool> chose_offer = std::vector<bool>(width());

  [[nodiscard]] size_t width() const { return dataset.table.columns.size(); }
  Column& column(size_t i) { return dataset.table.columns[i]; }
  std::string name(size_t i) { return Quote(column(i).spec.name); }
  // Whether a step may still give it another role.
  bool IsOpen(size_t i) { return column(i).spec.role == Role::kFeature && !kept[i]; }
  void Assign(size_t i, Role role, std::string reason) {
    column(i).spec.role = role;
    reasons[i] = std::move(reason);
  }
  // Assigns a guessed role, and tells the user.
  void SetAside(size_t i, Role role, std::string_view verdict, const std::string& evidence);
};

// Applies the options, and finds and reads the target.
Screening StartScreening(Table table, const RoleOptions& options, TargetNeed need,
                         Context& context);
void ApplyOptions(Screening& work);
void GuessTheTarget(Screening& work, TargetNeed need);
// Reads column `i` as the outcome.
void Label(Screening& work, size_t i, TargetNeed need);
// Reads column `i` as the offers.
void ReadTreatment(Screening& work, size_t i);
// Finds identifiers and personal columns, and with them each customer's rows.
void FindNames(Screening& work);
void TidyLevels(Screening& work);
void FindPanel(Screening& work);
// Forgets what was not known on the as-of date.
void ApplyTime(Screening& work);
// Sets aside what was measured after the offer.
void FindLaterColumns(Screening& work, Treatment& treatment);
void FindLeaks(Screening& work);
void FindUnusable(Screening& work);
void FindCopies(Screening& work);
Dataset FinishScreening(Screening& work);

// Whether a yes under that name is what a campaign hopes for, as a visit is.
bool IsGoodOutcome(const std::string& column_name);
// Whether --group names single customers, and not a region or a branch that many share.
bool GroupIsCustomer(Screening& work);
// Treats rows with the same value of `key` as one customer's. `columns` are those it is made of.
void TakeAsKey(Screening& work, const RowList& columns, const DistinctValues& key);

}  // namespace churnlab
