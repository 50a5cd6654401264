// The flags and JSON keys that releases have had. Lines may be added to the two lists, and never
// changed or removed.

#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "support/support.h"

namespace churnlab {
namespace {

using nlohmann::json;
using Names = std::set<std::string>;

Names LinesOf(const std::string& text) {
  std::istringstream stream(text);
  Names lines;
  for (std::string line; std::getline(stream, line);) lines.insert(line);
  return lines;
}

class ReleasedCommands : public TableTest {
 protected:
  // A line of the file is a command, and then its names.
  static void ExpectAsListed(const std::map<std::string, Names>& found, const std::string& file) {
    std::map<std::string, Names> listed;
    for (const std::string& line : LinesOf(BytesOf(CHURNLAB_TESTS "/released/" + file))) {
      const size_t colon = line.find(": ");
      std::istringstream names(line.substr(colon + 2));
      for (std::string name; names >> name;) listed[line.substr(0, colon)].insert(name);
    }
    for (const auto& [command, names] : found) {
      for (const std::string& name : names)
        EXPECT_EQ(listed[command].erase(name), 1)
            << "Add to " << file << " | " << command << ": " << name;
    }
    for (const auto& [command, names] : listed)
      EXPECT_THAT(names, IsEmpty()) << "Gone from " << command;
  }

  Names Completions(const std::string& words) {
    return LinesOf(RunShell(scratch_, "churnlab __complete " + words).out);
  }

  void CollectFlags(const std::string& command, std::map<std::string, Names>& flags) {
    for (const std::string& inner : Completions(command + " ''"))
      CollectFlags(command + ' ' + inner, flags);
    flags["churnlab" + command] = Completions(command + " -");
  }

  static void CollectKeys(const json& value, const std::string& path, Names& keys) {
    // The keys of these are the table's columns and levels, or stages that come and go.
    const Names by_data = {"drift",   "unseen",    "renamed", "importance", "levels",
                           "blanket", "posterior", "given",   "audits"};
    if (value.is_array()) {
      for (const json& item : value) CollectKeys(item, path + "[]", keys);
      if (value.empty() || !value.front().is_object()) keys.insert(path + "[]");
    } else if (value.is_object() && !value.empty()) {
      for (const auto& [key, item] : value.items()) {
        const std::string parent = path.substr(path.rfind('.') + 1);
        if (parent == "seconds" && !Names{"total", "train", "sample", "structure"}.contains(key))
          continue;
        CollectKeys(item, path + '.' + (by_data.contains(parent) ? "*" : key), keys);
      }
    } else {
      keys.insert(value.is_object() ? path + ".*" : path);
    }
  }
};

TEST_F(ReleasedCommands, KeepTheirFlagsAndChoices) {
  std::map<std::string, Names> flags;
  CollectFlags("", flags);
  for (const std::string flag :
       {"--classifier", "--strategy", "--generator", "--structure", "--preset", "--test",
        "--network-score", "--device", "--date-order"})
    flags[flag] = Completions("train " + flag + " ''");
  ExpectAsListed(flags, "flags.txt");
}

TEST_F(ReleasedCommands, KeepTheirJsonKeys) {
  WriteTable(SimulateCustomers(600, 1), scratch_.Path("t.csv"));
  WriteTable(SimulateCustomers(300, 2), scratch_.Path("new.csv"));
  WriteTable(SimulateCustomers(300, 3), scratch_.Path("more.csv"));
  const std::string money = " --value monthly_charge --cost 1";
  const std::vector<std::pair<std::string, std::string>> runs = {
      {"inspect", "t.csv"},
      {"features", "'" CHURNLAB_TESTS "/released/orders.csv' --horizon 90d -o f.csv"},
      {"train", "t.csv -o m --classifier logistic --time age"},
      {"score", "m new.csv -o s.csv --top 200" + money},
      {"evaluate", "m new.csv" + money},
      {"lifetime", "t.csv"},
      {"lifetime", "'" CHURNLAB_TESTS "/released/orders.csv' --horizon 90d"},
      {"campaign plan", "--churn-rate 0.3 --save-rate 0.2"},
      {"campaign measure",
       "'" CHURNLAB_TESTS "/released/campaign.csv' --treatment offer --value fee"},
      {"train",
       "'" CHURNLAB_TESTS "/released/campaign.csv' --treatment offer --classifier logistic -o u"},
      {"analyze",
       "t.csv --score new.csv --classifier logistic --steps 1 --layers 8 --bootstrap 2" + money},
      {"study",
       "t.csv --generators smote --strategies auto --classifiers xgboost --scales 1 --repeats 1"},
      {"synth fit", "t.csv -o g --generator smote"},
      {"synth fit", "t.csv -o p --epsilon 30"},
      {"synth sample", "g --rows 5 -o s.csv"},
      {"synth audit", "--train t.csv --holdout new.csv --synthetic more.csv"},
      {"network learn", "t.csv --target churned --bootstrap 2 -o n"},
      {"network query", "n --of churned"},
      {"network sample", "n --rows 5 -o s.csv"},
      {"network export", "n -o n.bif"},
      {"network test", "t.csv churned age"}};
  std::map<std::string, Names> keys;
  for (const auto& [command, words] : runs) {
    const ShellResult outcome = RunShell(scratch_, "churnlab " + command + ' ' + words + " --json");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    CollectKeys(json::parse(outcome.out), "", keys[command]);
  }
  ExpectAsListed(keys, "keys.txt");
}

}  // namespace
}  // namespace churnlab
