#pragma once

#include "jobs/log_options.h"

// The options of `lifetime` that other jobs share.
namespace churnlab {

OptionList AddStays(OptionList options, StayOptions& stays);
void AddForecast(OptionList options, ForecastOptions& forecast);
// The horizon as either option gives it. Empty if neither does.
std::string HorizonOf(const LogInput& logs, std::optional<int> months);

// If the value names a lifetime model, loads it, and makes the value the column that it adds.
std::optional<LifetimeModel> TakeLifetimeValue(const Workspace& workspace, MoneyOptions& money,
                                               ForecastOptions& forecast);

// A job's customers, with their lifetime values if there is a model of them.
struct ValuedCustomers {
  ValuedCustomers(std::unique_ptr<TableSource> source, const std::optional<LifetimeModel>& model,
                  const ForecastOptions& forecast, Context& context)
      : plain(std::move(source)),
        valued(plain && model ? model->WithValues(*plain, forecast, context) : nullptr) {}

  [[nodiscard]] TableSource* get() const { return valued ? valued.get() : plain.get(); }

  std::unique_ptr<TableSource> plain, valued;
};

}  // namespace churnlab
