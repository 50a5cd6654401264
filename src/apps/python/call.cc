#include "apps/python/call.h"

#include "apps/python/trained_notation.h"
#include "data/table/cell_format.h"
#include "report/render.h"

namespace churnlab::python {
namespace {

struct MemoryWorkspace final : Workspace {
  using Workspace::Workspace;

  std::unique_ptr<TableSource> Open(const std::string& location,
                                    const ReadOptions& options) override {
    std::unique_ptr<TableSource> source = Workspace::Open(location, options);
    return is_piece ? std::make_unique<InTrainedNotation>(std::move(source), options)
                    : std::move(source);
  }
  TableSink& Output(const std::string& name) override { return tables[name]; }

  bool is_piece = false;
  std::map<std::string, TableCollector> tables;
};

}  // namespace

Call::Call(const std::string& job, const std::map<std::string, std::vector<std::string>>& words,
           HeldInputs held, bool is_piece)
    : request_(JobTable().at(std::ranges::find(JobTable(), job, &Job::name) - JobTable().begin())),
      held_(std::move(held)),
      is_piece_(is_piece) {
  for (const auto& [option, given] : words) request_.Find(option).Give(given);
}

Output Call::Run() {
  constexpr size_t kWidth = 100;
  MemoryWorkspace memory(request_, held_, *this);
  memory.is_piece = is_piece_;
  const JobResult result = request_.run(memory);
  memory.CommitDatabase();
  const Documents documents = Render(result.summary, memory);
  return {documents.json, ToText(result.summary, kWidth), documents.html + result.document,
          result.model, std::move(memory.tables)};
}

std::string SpellForPython(std::string_view option, std::string_view value) {
  std::string keyword = std::string(option) + '=';
  std::ranges::replace(keyword, '-', '_');
  if (value.empty() || ParseValue(std::string(value), /*date=*/false))
    return keyword + std::string(value);
  const size_t equals = option == "type" ? value.rfind('=') : std::string_view::npos;
  if (equals == std::string_view::npos) return keyword + Quote(value);
  return keyword + '{' + Quote(value.substr(0, equals)) + ": " + Quote(value.substr(equals + 1)) +
         '}';
}

}  // namespace churnlab::python
