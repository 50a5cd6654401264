#include "churnlab/serve.h"

#include <cstdlib>

#include "jobs/shared_options.h"

namespace churnlab {

JobRunner ServeJob(OptionList options) {
  constexpr int kHighestPort = 65'535;
  auto& serve = options.New<ServeOptions>();
  const std::string& model =
      AddModel(options, "A churn model. If the file is replaced, the new one takes over");
  options
      .Text("host", "H",
            "The address to listen on. Any but loopback needs a token in CHURNLAB_TOKEN",
            serve.host)
      .Default(serve.host);
  options.Whole("port", "The port; 0 takes a free one", serve.port, 0, kHighestPort)
      .Default(serve.port);
  AddReasons(options, serve.reasons, serve.hide_reason);
  options.Text("as-of", "DATE", "The day before which dates are counted", serve.as_of)
      .Default("the day of each request");
  return [&](Workspace& workspace) -> JobResult {
    // A request may take ten seconds to come, and its answer as long to go.
    workspace.EndOnCancel(std::chrono::seconds(30));
    if (const char* token = std::getenv("CHURNLAB_TOKEN")) serve.token = Trim(token);
    return {Serve(model, serve, workspace.context())};
  };
}

}  // namespace churnlab
