#include "base/fail.h"
#include "base/store/model_file.h"
#include "jobs/log_options.h"
#include "jobs/shared_options.h"

namespace churnlab {

Request::Request(const Job& asked) : job(asked), run(asked.declare(OptionList(settings))) {
  AddEverywhere(OptionList(settings));
}

Option& Request::Find(std::string_view option) {
  const auto found = std::ranges::find(settings.options, option, &Option::name);
  if (found == settings.options.end()) Fail("There is no option {} here.", Quote(option));
  return *found;
}

std::vector<std::string> Request::Inputs() const {
  std::vector<std::string> inputs;
  for (const Option& option : settings.options) {
    // These two take a file in place of a number or a name.
    for (const std::string& word : option.given) {
      if (option.name == "value" ? ModelReader::KindOf(word).has_value()
                                 : option.name == "save-rate" && word.ends_with(".json"))
        inputs.push_back(word);
    }
    if (option.name != "schema" && option.type != OptionType::kTable &&
        option.type != OptionType::kTables && option.type != OptionType::kModel)
      continue;
    for (const std::string& word : option.given)
      inputs.insert(option.positional ? inputs.begin() : inputs.end(), SplitPart(word).first);
  }
  return inputs;
}

std::string Request::Command() const {
  std::string tables;
  std::string rest;
  for (const Option& option : settings.options) {
    if (IsOneOf(option.name, {"out", "threads", "json", "quiet"})) continue;
    std::string& words = option.positional ? tables : rest;
    for (size_t i = 0; i < option.given.size(); ++i) {
      const std::string& word = option.given[i];
      if (!option.positional && (option.type != OptionType::kArcs || i % 2 == 0))
        words += ' ' + SpellForShell(option.name, "");
      if (option.type != OptionType::kFlag)
        words += ' ' + ShellWord(word.find("://") == std::string::npos ? word : LocationName(word));
    }
  }
  return "churnlab " + job.name + tables + rest;
}

}  // namespace churnlab
