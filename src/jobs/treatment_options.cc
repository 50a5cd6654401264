#include "jobs/treatment_options.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/fail.h"

namespace churnlab {

RoleOptions TreatmentInput::Resolve(Workspace& workspace, const TableInput& table) const {
  RoleOptions roles = table.roles;
  roles.treatment = options;
  roles.treatment.list = ReadPastList(workspace, list, table);
  return roles;
}

TreatmentInput& AddTreatment(OptionList options) {
  auto& input = options.New<TreatmentInput>();
  OptionList list = options.Under("A past campaign");
  list.Text("treatment", "COL",
            "Which offer each customer was given, whether or not it reached them",
            input.options.column);
  list.Text("untreated", "VALUE", "Its value for no offer", input.options.untreated)
      .Default("guessed");
  AddPastList(options, input.list,
              "In place of [[treatment]]: the call list, with its control group");
  list.Flag("randomised", "Vouch that the offer was given by lot", input.options.randomised);
  return input;
}

void AddPastList(OptionList options, std::string& list, const std::string& help) {
  options.Under("A past campaign").Text("list", "CALLS", help, list, OptionType::kTable);
}

Table ReadPastList(Workspace& workspace, const std::string& list, const TableInput& table) {
  return list.empty() ? Table() : workspace.Read(list, {.encoding = table.read.encoding});
}

double ReadMeasuredSaveRate(const std::string& path) {
  std::ifstream file(path);
  const auto json = nlohmann::json::parse(file, nullptr, /*allow_exceptions=*/false);
  const nlohmann::json::json_pointer rate("/arms/0/save_rate/value");
  if (!json.is_object() || !json.contains(rate) || !json.at(rate).is_number())
    Fail(
        "{} has no save rate. [[save-rate]] takes a share, or the campaign.json of `campaign "
        "measure`.",
        path);
  if (json.at("arms").size() > 1)
    Fail(
        "{} has a save rate for each of several offers. Pass [[save-rate]] one of them, with "
        "[[measured]].",
        path);
  if (json.at("arms").at(0).value("verdict", nlohmann::json()) != "helped")
    Fail("{} does not show that the campaign helped, so it has measured no save rate.", path);
  return json.at(rate).get<double>();
}

}  // namespace churnlab
