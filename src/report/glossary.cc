#include "report/glossary.h"

#include <fmt/format.h>

#include <array>

#include "base/text.h"
#include "report/html.h"

namespace churnlab {
namespace {

struct GlossaryEntry {
  std::string_view term;
  // What shows that a page uses it.
  std::string_view sign;
  std::string_view meaning;
};

constexpr std::array<GlossaryEntry, 17> kGlossary = {{
    {"95% interval", "95% interval",
     "The range in which the true figure very likely lies, given that the table is only a sample."},
    {"AUC", "AUC",
     "Take one customer who left and one who stayed. The AUC is how often the first got the higher "
     "risk: 0.5 is guessing, and 1 is perfect."},
    {"BG/NBD", "BG/NBD",
     "A standard model of how often customers buy and when they stop, from the dates of their "
     "purchases alone."},
    {"Blanket", "blanket",
     "The few columns that, once known, leave the others nothing more to tell the network about "
     "leaving."},
    {"Brier score", "Brier",
     "The mean squared gap between the chances given and what happened. Lower is better."},
    {"Concordance", "oncordance",
     "How often, of two customers, the model picks the one who left first: 0.5 is guessing."},
    {"Control group", "control",
     "Customers picked at random and left alone, to show what would have happened without the "
     "campaign."},
    {"Detector", "etector",
     "A model that tries to tell synthetic rows from real ones. An AUC of 0.5 means that it "
     "cannot."},
    {"EMPC", "EMPC",
     "Expected maximum profit: what the best call list earns for each customer in the base, "
     "averaged over likely save rates. It serves to compare models, and is no forecast."},
    {"Fold", " fold",
     "A fifth of the customers, kept out of training and used to test the model. Each fifth takes "
     "its turn."},
    {"Hazard", "hazard",
     "The chance of leaving in the next period, for a customer who has stayed so far."},
    {"Lift", "Lift",
     "A group's churn rate over the average. A lift of 3 is three times the usual rate."},
    {"PSI", "PSI",
     "Population stability index: how far a column's values have moved since training. Under 0.1 "
     "is little, and over 0.25 is much."},
    {"Qini", "Qini",
     "How many more customers are kept by contacting in the model's order than at random."},
    {"Save rate", "save rate",
     "Of the contacted customers who would have left, the share whom the contact keeps."},
    {"SHAP value", "SHAP", "How far one column moves one customer's risk from the average."},
    {"Uplift", "uplift", "How far a contact lowers one customer's risk."},
}};

}  // namespace

std::string GlossaryFor(const std::string& html) {
  std::string list;
  for (const auto& [term, sign, meaning] : kGlossary) {
    if (HasPart(html, sign))
      list += fmt::format("<dt>{}</dt><dd>{}</dd>\n", Html(term), Html(meaning));
  }
  return list.empty() ? "" : "<dl>\n" + list + "</dl>\n";
}

}  // namespace churnlab
