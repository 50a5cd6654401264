#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "churnlab/context.h"

namespace churnlab {

inline constexpr size_t kMostRequestBytes = size_t{4} << 20;

// What a request says before its body.
struct HttpHead {
  const std::string& method;
  const std::string& path;
  std::string host;
  std::string authorization;
};

struct HttpAnswer {
  int status;
  std::string body;
  const char* type = "application/json";
  // One more header, if any.
  std::pair<const char*, const char*> header{};
};

// {"error": message}
HttpAnswer HttpError(int status, const std::string& message);

// Its members are called from many threads.
class HttpService {
 public:
  virtual ~HttpService() = default;
  // Nothing, to be given the body of this POST.
  virtual std::optional<HttpAnswer> AnswerHead(const HttpHead& head) = 0;
  virtual HttpAnswer AnswerBody(const std::string& body) = 0;
  virtual void OnAnswered(int status) = 0;
};

// cpp-httplib reads the requests and writes the answers. The connections are ours, since its own
// pool lets a few idle or slow clients hold every thread.
class HttpServer {
 public:
  // Refuses an address that it cannot listen on.
  HttpServer(const std::string& host, int port, HttpService& service);
  ~HttpServer();

  [[nodiscard]] int port() const;
  // Until the context is cancelled, and the requests in hand are answered.
  void Run(const Context& context);

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace churnlab
