#pragma once

#include <functional>
#include <string>
#include <vector>

#include "churnlab/context.h"

namespace churnlab {

struct ServeOptions {
  std::string host = "127.0.0.1";
  // 0 takes a free one.
  int port = 8080;
  // If set, each request must bring it as a bearer token. Any address but loopback needs one.
  std::string token{};
  int reasons = 3;
  std::vector<std::string> hide_reason{};
  // The day before which dates are counted. Empty means the day of each request.
  std::string as_of{};
  // Called with the port, once requests are taken.
  std::function<void(int)> on_listening{};
};

struct ServingSummary {
  size_t requests = 0;
  size_t rows = 0;
};

// Answers HTTP requests with the churn model in that file, and with each sound one that replaces
// it. When the context is cancelled, it finishes the requests in hand and returns.
ServingSummary Serve(const std::string& model_path, const ServeOptions& options, Context& context);

}  // namespace churnlab
