#include "jobs/lifetime_options.h"

#include "base/fail.h"
#include "models/predict/lifetime/lifetime_model.h"

namespace churnlab {

OptionList AddStays(OptionList options, StayOptions& stays) {
  OptionList list = options.Under("Lifetimes");
  list.Text("tenure", "COL", "How long each customer has stayed", stays.tenure).Default("guessed");
  list.Choice("tenure-unit", {"days", "weeks", "months", "quarters", "years"},
              "The unit of the tenure, and of the curves", stays.unit)
      .Default("guessed; months for dates");
  list.Text("start", "COL", "The dates on which customers joined", stays.start).Default("guessed");
  list.Text("end", "COL", "The dates on which they left, if that is not the target", stays.end)
      .Default("guessed");
  list.Text("entry", "COL|DATE",
            "From when the table has those who left: a date, or a column of dates or tenures",
            stays.entry)
      .Default("guessed");
  list.Texts("other-ending", "VALUE",
             "An ending that is not churn, such as a death: a value of the target, or COL=VALUE",
             stays.other_endings);
  return list;
}

void AddForecast(OptionList options, ForecastOptions& forecast) {
  OptionList list = options.Under("Lifetimes");
  list.Wholes("at", "Tenures ahead, for the chances of staying", forecast.at)
      .Default("3,6,12 for months");
  list.Number("discount-rate", "R", "How much less a payment counts for each year ahead",
              forecast.discount_rate)
      .Default(kUsualDiscountRate);
}

std::string HorizonOf(const LogInput& logs, std::optional<int> months) {
  constexpr int kMostMonths = 120;
  if (!months) return logs.options.horizon;
  if (!logs.options.horizon.empty()) Fail("Pass [[horizon]] or [[months]], and not both.");
  if (*months < 1 || *months > kMostMonths)
    Fail("For lifetimes, [[months]] must be from 1 to {}.", kMostMonths);
  return fmt::format("{}m", *months);
}

std::optional<LifetimeModel> TakeLifetimeValue(const Workspace& workspace, MoneyOptions& money,
                                               ForecastOptions& forecast) {
  std::optional<LifetimeModel> model = workspace.held().lifetimes;
  if (!model && (ModelReader::KindOf(money.value) || money.value.ends_with(".churn")))
    model = LifetimeModel::Load(money.value);
  if (!model) return model;
  forecast.horizon = HorizonOf({}, std::exchange(money.months, std::nullopt));
  money.value = LifetimeModel::kValueColumn;
  return model;
}

}  // namespace churnlab
