#include "analysis/serving/http_server.h"

#include <httplib.h>
#include <poll.h>

#include <list>
#include <thread>

#include "analysis/serving/connection.h"
#include "analysis/serving/served_model.h"
#include "base/fail.h"
#include "base/text.h"

namespace churnlab {
namespace {

constexpr size_t kMostHeadBytes = size_t{1} << 16;

// Releases of the library differ in which of these they ask for.
// NOLINTBEGIN(readability-identifier-naming,modernize-use-override,readability-convert-member-functions-to-static)
class ConnectionStream : public httplib::Stream {
 public:
  explicit ConnectionStream(Connection& connection) : connection_(connection) {}

  ssize_t read(char* to, size_t most) { return connection_.Read(to, most); }
  ssize_t write(const char* from, size_t size) {
    connection_.Write({from, size});
    return static_cast<ssize_t>(size);
  }
  [[nodiscard]] bool is_readable() const { return true; }
  [[nodiscard]] bool is_writable() const { return true; }
  [[nodiscard]] bool wait_readable() const { return true; }
  [[nodiscard]] bool wait_writable() const { return true; }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const {}
  [[nodiscard]] socket_t socket() const { return connection_.socket(); }
  [[nodiscard]] time_t duration() const { return 0; }

 private:
  Connection& connection_;
};
// NOLINTEND(readability-identifier-naming,modernize-use-override,readability-convert-member-functions-to-static)

// The request that this thread is answering.
struct Exchange {
  Connection* connection = nullptr;
  // Whether all of it was read, so that the next one can follow.
  bool is_whole = false;
};
thread_local Exchange exchange;

void Give(HttpAnswer answer, httplib::Response& response) {
  response.status = answer.status;
  response.body = std::move(answer.body);
  response.set_header("Content-Type", answer.type);
  if (answer.header.first != nullptr)
    response.set_header(answer.header.first, answer.header.second);
}

HttpAnswer TooLarge() {
  return HttpError(413, fmt::format("A request may have {} MB. Send fewer rows at a time.",
                                    kMostRequestBytes >> 20));
}

}  // namespace

HttpAnswer HttpError(int status, const std::string& message) {
  return {status, fmt::format(R"({{"error":{}}})", JsonText(message))};
}

class HttpServer::Parts final : public httplib::Server {
 public:
  Parts(const std::string& host, int wanted_port, HttpService& service) : service_(service) {
    // The usual options let a second server share the port in silence.
    set_socket_options([](socket_t socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
    });
    port = wanted_port == 0                  ? bind_to_any_port(host)
           : bind_to_port(host, wanted_port) ? wanted_port
                                             : -1;
    if (port < 0 || ::listen(svr_sock_, SOMAXCONN) != 0)
      Fail("Cannot listen on {}, port {}. It may be in use: check [[host]] and [[port]].",
           Quote(host), wanted_port);
    set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
      return AnswerHead(request, response) ? HandlerResponse::Handled : HandlerResponse::Unhandled;
    });
    Post(".*", [this](const httplib::Request& /*request*/, httplib::Response& response,
                      const httplib::ContentReader& read) { Give(AnswerBody(read), response); });
    set_exception_handler(
        [](const httplib::Request&, httplib::Response& response, const std::exception_ptr&) {
          Give(HttpError(500, "Internal error, which is a fault of churnlab's."), response);
        });
    set_post_routing_handler(
        [this](const httplib::Request& /*request*/, httplib::Response& response) {
          response.headers.erase("Keep-Alive");
          if (!exchange.is_whole || stopping_) {
            exchange.is_whole = false;
            response.headers.erase("Connection");
            response.set_header("Connection", "close");
          }
          service_.OnAnswered(response.status);
        });
  }
  Parts(const Parts&) = delete;
  Parts& operator=(const Parts&) = delete;
  ~Parts() override { stopping_ = true; }

  void Run(const Context& context) {
    constexpr int kSpellMilliseconds = 50;
    pollfd door{.fd = svr_sock_, .events = POLLIN, .revents = 0};
    // Those who are already at the door are let in too.
    for (size_t last_comers = kMostClients; last_comers > 0;) {
      stopping_ = context.Cancelled();
      clients_.remove_if([](const Client& client) { return client.done.load(); });
      const bool knocks = poll(&door, 1, stopping_ ? 0 : kSpellMilliseconds) > 0;
      if (knocks) Admit();
      if (stopping_) last_comers = knocks ? last_comers - 1 : 0;
    }
    close(svr_sock_.exchange(INVALID_SOCKET));
    clients_.clear();
  }

  int port;

 private:
  static constexpr size_t kMostClients = 512;

  struct Client {
    explicit Client(int socket) : connection(socket) {}
    Connection connection;
    std::atomic<bool> done = false;
    std::jthread thread;
  };

  // A full house makes room by dropping the client who has kept it waiting longest.
  void Admit() {
    const int socket =
        clients_.size() < kMostClients ? accept4(svr_sock_, nullptr, nullptr, SOCK_CLOEXEC) : -1;
    if (socket >= 0) {
      Client& client = clients_.emplace_back(socket);
      client.thread = std::jthread([this, &client] {
        Converse(client.connection);
        client.connection.Drop();
        client.done = true;
      });
      return;
    }
    const auto since = [](const Client& client) { return client.connection.waiting_since(); };
    const auto slowest = std::ranges::min_element(clients_, {}, since);
    if (slowest != clients_.end() && since(*slowest) != Connection::Clock::time_point::max()) {
      slowest->connection.Drop();
      clients_.erase(slowest);
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }

  void Converse(Connection& connection) {
    ConnectionStream stream(connection);
    // Packing or cutting an answer would cost more than making it.
    const auto set_up = [](httplib::Request& request) {
      request.headers.erase("Accept-Encoding");
      request.ranges.clear();
    };
    // Chunks come with their sizes, which are not of the body.
    for (bool closed = false;
         !closed && connection.AwaitRequest(2 * kMostRequestBytes + kMostHeadBytes, stopping_);) {
      exchange = {&connection};
      const bool answered = Process(*this, stream, closed, set_up);
      if (!connection.Flush() || !answered) return;
      if (!exchange.is_whole) return connection.Linger();
    }
  }

  template <typename Self>
  static bool Process(Self& self, httplib::Stream& stream, bool& closed,
                      const std::function<void(httplib::Request&)>& set_up) {
    if constexpr (requires { self.process_request(stream, false, closed, set_up); }) {
      return self.process_request(stream, false, closed, set_up);
    } else {
      return self.process_request(stream, "", 0, "", 0, false, closed, set_up);
    }
  }

  bool AnswerHead(const httplib::Request& request, httplib::Response& response) {
    const uint64_t length =
        std::strtoull(request.get_header_value("Content-Length").c_str(), nullptr, 10);
    const bool is_chunked = request.has_header("Transfer-Encoding");
    std::optional<HttpAnswer> answer =
        service_.AnswerHead({request.method, request.path, request.get_header_value("Host"),
                             request.get_header_value("Authorization")});
    if (!answer && length > kMostRequestBytes) answer = TooLarge();
    if (!answer && (request.has_header("Content-Encoding") || request.is_multipart_form_data()))
      answer = HttpError(415, "Send the body as plain JSON.");
    if (!answer && length == 0 && !is_chunked) answer = service_.AnswerBody("");
    if (!answer) return false;
    exchange.is_whole = length == 0 && !is_chunked;
    Give(std::move(*answer), response);
    return true;
  }

  HttpAnswer AnswerBody(const httplib::ContentReader& read) {
    std::string body;
    exchange.is_whole = read([&](const char* bytes, size_t count) {
      return body.append(bytes, count).size() <= kMostRequestBytes;
    });
    if (exchange.is_whole) return service_.AnswerBody(body);
    if (body.size() > kMostRequestBytes) return TooLarge();
    if (!exchange.connection->timed_out()) return HttpError(400, "The body is cut short.");
    return HttpError(408, fmt::format("A request must arrive within {} seconds.",
                                      Connection::kPatience.count()));
  }

  HttpService& service_;
  std::atomic<bool> stopping_ = false;
  // Last, so that their threads end first.
  std::list<Client> clients_;
};

HttpServer::HttpServer(const std::string& host, int port, HttpService& service)
    : parts_(std::make_unique<Parts>(host, port, service)) {}
HttpServer::~HttpServer() = default;
int HttpServer::port() const { return parts_->port; }
void HttpServer::Run(const Context& context) { parts_->Run(context); }

}  // namespace churnlab
