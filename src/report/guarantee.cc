#include "report/guarantee.h"

#include <fmt/format.h>

#include <cmath>

#include "base/text.h"
#include "report/text_layout.h"

namespace churnlab {

std::vector<std::string> GuaranteeSentences(const PrivacyGuarantee& guarantee) {
  const bool by_customer = !guarantee.customer_column.empty();
  // Rounded up, since it is a bound.
  const double times = std::ceil(100 * std::exp(guarantee.epsilon)) / 100;
  return {
      fmt::format(
          "Adding or removing any one {} makes no result of this fit more than {} times as "
          "likely, apart from a chance of {:g}.",
          by_customer ? "customer" : "row",
          times < 1e6 ? fmt::format("{:.2f}", times) : fmt::format("e^{}", guarantee.epsilon),
          guarantee.delta),
      by_customer
          ? fmt::format(
                "A customer is all the rows with one value of {}. At most {} of each counted.",
                Quote(guarantee.customer_column), Counted(guarantee.rows_per_customer, "row"))
          : "No column names the customer, so one who has several rows is protected less.",
      "The column names, the file's layout, your options and any schema are taken to be public.",
      "Drawing rows spends nothing more. A second fit on the same customers spends again, and the "
      "epsilons add up.",
      "The audit, the report and every other result from the real table are not private."};
}

std::string GuaranteeText(const PrivacyGuarantee& guarantee, size_t width) {
  std::string text =
      Wrap(fmt::format("Fitted a differentially private generator, with epsilon {} and delta {:g}, "
                       "on about {}.",
                       guarantee.epsilon, guarantee.delta, Counted(guarantee.noisy_rows, "row")),
           width);
  for (const std::string& sentence : GuaranteeSentences(guarantee))
    text += Wrap(sentence, width, "- ");
  TextRows rows = {{"The budget went on", "Share"}};
  for (const PrivacyGuarantee::Use& use : guarantee.budget)
    rows.push_back({use.purpose, Percent(use.share)});
  return text + '\n' + Tabulate(rows, "lr", width);
}

}  // namespace churnlab
