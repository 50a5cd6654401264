// What each address of the server answers, and to whom.

#include <arpa/inet.h>
#include <openssl/crypto.h>

#include <semaphore>
#include <thread>

#include "analysis/serving/http_server.h"
#include "analysis/serving/traffic.h"
#include "base/checksum.h"
#include "base/fail.h"
#include "base/text.h"

namespace churnlab {
namespace {

bool IsLoopback(const std::string& host) {
  in_addr four{};
  in6_addr six{};
  return Fold(host) == "localhost" ||
         (inet_pton(AF_INET, host.c_str(), &four) == 1 &&
          ntohl(four.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET) ||
         (inet_pton(AF_INET6, host.c_str(), &six) == 1 && IN6_IS_ADDR_LOOPBACK(&six));
}

// A Host header without its port and brackets.
std::string HostIn(const std::string& header) {
  return header.starts_with('[') ? header.substr(1, header.find(']') - 1)
                                 : header.substr(0, header.find(':'));
}

class ScoreService final : public HttpService {
 public:
  ScoreService(const ModelSlot& slot, const ServeOptions& options, int threads)
      : slot_(slot),
        checks_host_(IsLoopback(options.host)),
        token_hash_(options.token.empty() ? "" : Sha256Of(options.token)),
        large_requests_(threads) {}

  std::optional<HttpAnswer> AnswerHead(const HttpHead& head) override {
    // A web page could otherwise reach it under a name of its own, by DNS rebinding.
    if (checks_host_ && !IsLoopback(HostIn(head.host)))
      return HttpError(403, "The Host header must be localhost or a loopback address.");
    if (!IsAdmitted(head.authorization))
      return With(HttpError(401, "Send the header Authorization: Bearer TOKEN."),
                  "WWW-Authenticate", "Bearer");
    if (head.path == "/score")
      return head.method == "POST"
                 ? std::nullopt
                 : std::optional(With(HttpError(405, "Use POST."), "Allow", "POST"));
    if (!IsOneOf(head.path, {"/health", "/metrics", "/openapi.json"}))
      return HttpError(404, "There are /score, /health, /metrics and /openapi.json.");
    if (!IsOneOf(head.method, {"GET", "HEAD"}))
      return With(HttpError(405, "Use GET."), "Allow", "GET, HEAD");
    const ModelSlot::Holding holding = slot_.Get();
    if (head.path == "/metrics")
      return HttpAnswer{200, traffic.Exposition(holding),
                        "text/plain; version=0.0.4; charset=utf-8"};
    if (head.path == "/openapi.json")
      return HttpAnswer{200, DescribeService(*holding.model, !token_hash_.empty())};
    return HttpAnswer{
        200, fmt::format(
                 R"({{"status":"ok","model_sha256":"{}","newer_file_refused":{},"version":"{}"}})",
                 holding.model->sha256(), holding.is_stale, CHURNLAB_VERSION)};
  }

  HttpAnswer AnswerBody(const std::string& body) override {
    // Large ones take turns, which bounds the memory, and small ones pass them.
    constexpr size_t kLargeBytes = size_t{1} << 16;
    if (body.size() < kLargeBytes) return Score(body);
    large_requests_.acquire();
    const std::shared_ptr<void> turn(nullptr, [this](void*) { large_requests_.release(); });
    return Score(body);
  }

  void OnAnswered(int status) override { traffic.CountAnswer(status); }

  Traffic traffic;

 private:
  static HttpAnswer With(HttpAnswer answer, const char* header, const char* value) {
    answer.header = {header, value};
    return answer;
  }

  // The time that this takes tells nothing of the token.
  [[nodiscard]] bool IsAdmitted(const std::string& authorization) const {
    constexpr std::string_view kScheme = "bearer ";
    if (token_hash_.empty()) return true;
    return Fold(authorization.substr(0, kScheme.size())) == kScheme &&
           CRYPTO_memcmp(Sha256Of(authorization.substr(kScheme.size())).data(), token_hash_.data(),
                         token_hash_.size()) == 0;
  }

  HttpAnswer Score(const std::string& body) {
    const auto start = std::chrono::steady_clock::now();
    try {
      ServedModel::Answer answer = slot_.Get().model->Score(body);
      traffic.CountScoring(
          answer.rows,
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
      return {200, std::move(answer.json)};
    } catch (const BadRequest& fault) {
      return {fault.row == RequestReader::kMostRows ? 413 : 400,
              fmt::format(R"({{"error":{}{}{}}})", JsonText(fault.what()),
                          fault.row ? fmt::format(R"(,"row":{})", *fault.row) : "",
                          fault.column.empty() ? "" : R"(,"column":)" + JsonText(fault.column))};
    } catch (const InputError& error) {
      return HttpError(400, error.what());
    }
  }

  const ModelSlot& slot_;
  bool checks_host_;
  std::string token_hash_;
  std::counting_semaphore<> large_requests_;
};

}  // namespace

ServingSummary Serve(const std::string& model_path, const ServeOptions& options, Context& context) {
  constexpr std::chrono::milliseconds kBetweenLooks(200);
  if (!IsLoopback(options.host) && options.token.empty()) {
    Fail(
        "Others could reach {}, so it needs a token. Put a long random one in the environment "
        "variable CHURNLAB_TOKEN.",
        Spell("host", options.host));
  }
  ModelSlot slot(model_path, options);
  ScoreService service(slot, options, context.threads());
  HttpServer server(options.host, options.port, service);
  context.Note(fmt::format("Listening on http://{}:{}",
                           HasPart(options.host, ':') ? '[' + options.host + ']' : options.host,
                           server.port()));
  if (slot.Get().model->parts().dating && options.as_of.empty())
    context.Note(Message(
        "Dates count as the time before the day of each request. [[as-of]] overrules this."));
  if (options.on_listening) options.on_listening(server.port());
  const std::jthread watcher([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(kBetweenLooks))
      slot.Refresh(context);
  });
  server.Run(context);
  return service.traffic.Summary();
}

}  // namespace churnlab
