// Every release must open these files, and give what they gave. Never change or remove one.

#include <fmt/format.h>

#include "models/bayes/formats/formats.h"
#include "support/support.h"

namespace churnlab {
namespace {

namespace fs = std::filesystem;

Texts ReleasedModels() {
  Texts models;
  for (const std::string& folder : FilesIn(CHURNLAB_TESTS "/released")) {
    if (!fs::path(folder).filename().string().starts_with("format-")) continue;
    for (const std::string& model : FilesIn(folder + "/models")) models.push_back(model);
  }
  return models;
}

// A reason does not set a value beside itself, as in "calls is 1 (typical: 1)".
std::string AsWordedNow(const std::string& cell) {
  const size_t typical = cell.find(" (typical: ");
  if (typical == std::string::npos) return cell;
  const std::string own = cell.substr(0, typical);
  return own + " (typical: " + own.substr(own.rfind(' ') + 1) + ')' == cell ? own : cell;
}

class ReleasedModel : public TableTest, public testing::WithParamInterface<std::string> {
 protected:
  // The share of cells that differ from those expected. Numbers may differ by `slack` of their
  // size.
  double Changed(const std::string& command, double slack) {
    const ShellResult outcome =
        RunShell(scratch_, fmt::format("ONEDNN_MAX_CPU_ISA=AVX2 churnlab {} -o now.csv", command));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    const Table then = ReadTable(Expected(".csv"), {}, context_);
    const Table now = ReadTable(scratch_.Path("now.csv"), {}, context_);
    EXPECT_EQ(now.rows(), then.rows());
    double changed = 0;
    for (const Column& old : then.columns) {
      const Column& column = now.Get(old.spec.name);
      for (size_t row = 0; row < then.rows(); ++row) {
        const bool near = old.spec.type == ColumnType::kNumber &&
                          std::abs(column.numbers.at(row) - old.numbers[row]) <=
                              slack * std::abs(old.numbers[row]);
        changed += near || column.Text(row) == AsWordedNow(old.Text(row)) ? 0 : 1;
      }
    }
    return changed / static_cast<double>(then.rows() * then.columns.size());
  }

  static std::string Expected(const std::string& extension) {
    const fs::path model = GetParam();
    return model.parent_path().parent_path() / "expected" / (model.filename().string() + extension);
  }
};

TEST_P(ReleasedModel, OpensAndGivesWhatItGave) {
  const std::string name = fs::path(GetParam()).filename();
  const std::string model = "'" + GetParam() + "'";
  if (name.starts_with("churn") || name == "lifetime") {
    EXPECT_EQ(Changed("score " + model + " '" CHURNLAB_TESTS "/released/today.csv'", 1e-6), 0);
  } else if (name.starts_with("log")) {
    EXPECT_EQ(Changed("score " + model + " '" CHURNLAB_TESTS "/released/orders.csv'", 1e-6), 0);
  } else if (name.starts_with("generator")) {
    // Processors round floats differently, which now and then changes a draw and so its row.
    EXPECT_LE(Changed("synth sample " + model + " --rows 40", 1e-3), 0.02);
  } else {
    EXPECT_EQ(Changed("network sample " + model + " --rows 40", 0), 0);
    // The file of that release is spelt otherwise, and must hold the very same network.
    const Network then = ParseNetwork(BytesOf(Expected(".bif")), "then");
    const Network now =
        ParseNetwork(RunShell(scratch_, "churnlab network export " + model + " -o -").out, "now");
    EXPECT_EQ(WriteXmlBif(now), WriteXmlBif(then));
  }
}

INSTANTIATE_TEST_SUITE_P(Each, ReleasedModel, testing::ValuesIn(ReleasedModels()),
                         [](const auto& test) {
                           const fs::path model = test.param;
                           std::string name =
                               model.parent_path().parent_path().filename() / model.filename();
                           std::replace_if(
                               name.begin(), name.end(),
                               [](char c) { return c == '-' || c == '/'; }, '_');
                           return name;
                         });

}  // namespace
}  // namespace churnlab
