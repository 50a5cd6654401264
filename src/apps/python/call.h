#pragma once

#include <atomic>

#include "data/table/collector.h"
#include "jobs/workspace.h"

namespace churnlab::python {

// What a job gave, in memory.
struct Output {
  std::string json;
  std::string text;
  // A page, or an exported network.
  std::string document;
  AnyModel model;
  std::map<std::string, TableCollector> tables;
};

// One call of a job from Python.
class Call final : public Observer {
 public:
  // `words` is by option. `is_piece` says that the table is a piece of a larger one.
  Call(const std::string& job, const std::map<std::string, std::vector<std::string>>& words,
       HeldInputs held, bool is_piece);

  // Touches no Python object but through the held inputs.
  Output Run();

  void OnNote(std::string_view text) override { notes.emplace_back(text); }
  void OnWarning(std::string_view text) override { warnings.emplace_back(text); }
  [[nodiscard]] bool Cancelled() const override { return cancelled; }

  std::vector<std::string> notes, warnings;
  std::atomic<bool> cancelled = false;

 private:
  Request request_;
  HeldInputs held_;
  bool is_piece_;
};

// A Speller: drop="fee", top=100, type={"zip": "category"}, or just keep=.
std::string SpellForPython(std::string_view option, std::string_view value);

}  // namespace churnlab::python
