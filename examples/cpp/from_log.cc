// from_log ORDERS prints the ten customers most likely to place no order in the next 90 days.

#include <iostream>

#include "churnlab/error.h"
#include "churnlab/logs.h"

namespace {

struct Discard final : churnlab::TableSink {
  void Write(const churnlab::Table& /*batch*/) override {}
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "Usage: from_log ORDERS\n";
    return 2;
  }
  try {
    churnlab::Context context;
    const churnlab::LogOptions logs{.sources = {{argv[1]}}, .horizon = "90d"};
    const churnlab::Training training = churnlab::TrainOnLogs(logs, {}, {}, context);
    Discard scores;
    churnlab::TableFile calls("-", context);
    churnlab::ScoreLogs(training.model, logs, {.top = 10}, scores, context, &calls);
    calls.Commit();
  } catch (const churnlab::InputError& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
