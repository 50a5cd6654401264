#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <nlohmann/json.hpp>
#include <thread>

#include "base/checksum.h"
#include "base/text.h"
#include "churnlab/serve.h"
#include "data/table/columns.h"
#include "support/support.h"

namespace churnlab {
namespace {

using nlohmann::json;

struct Reply {
  int status;
  std::string body;

  [[nodiscard]] json Json() const { return json::parse(body); }
};

// One connection to a port of loopback.
class Caller {
 public:
  explicit Caller(int port) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
    EXPECT_EQ(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof(address)), 0);
  }
  Caller(const Caller&) = delete;
  Caller& operator=(const Caller&) = delete;
  ~Caller() { close(socket_); }

  void Send(const std::string& bytes) const {
    send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  }
  // Reads until the server hangs up. The status is 0 if it said nothing.
  [[nodiscard]] Reply Hear() const {
    std::string text;
    std::array<char, 4096> chunk{};
    for (ssize_t count = 0; (count = read(socket_, chunk.data(), chunk.size())) > 0;)
      text.append(chunk.data(), count);
    return text.empty() ? Reply{0, ""}
                        : Reply{std::stoi(text.substr(9)), text.substr(text.find("\r\n\r\n") + 4)};
  }

 private:
  int socket_;
};

std::string RequestText(const std::string& line, const std::string& body,
                        const std::string& headers = "Host: localhost") {
  return fmt::format("{} HTTP/1.1\r\n{}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{}", line,
                     headers, body.size(), body);
}

class Serving : public TableTest {
 protected:
  void SetUp() override {
    table_.columns[3].spec.levels[0] = "\"Monthly\" \\ 月";
    Train(table_, {}, {}, context_).model.Save(scratch_.Path("m"));
    table_.columns.pop_back();
  }

  void TearDown() override {
    if (server_ != 0) Stop();
  }

  void Start(const std::string& environment = "") {
    const std::string command = fmt::format("cd {} && {} exec {} serve m --port 0 >out 2>log",
                                            scratch_.Path(), environment, CHURNLAB_BINARY);
    scratch_.Write("log", "");
    server_ = fork();
    if (server_ == 0) _exit(execl("/bin/sh", "sh", "-c", command.c_str(), nullptr));
    ASSERT_TRUE(Soon([&] { return HasPart(scratch_.Read("log"), "\n"); }));
    const std::string log = scratch_.Read("log");
    port_ = std::stoi(log.substr(log.find("127.0.0.1:") + 10));
  }

  void Stop() {
    int status = -1;
    kill(server_, SIGTERM);
    waitpid(std::exchange(server_, 0), &status, 0);
    EXPECT_EQ(status, 0) << scratch_.Read("log");
  }

  static bool Soon(const std::function<bool()>& holds) {
    for (int tries = 0; tries < 6000 && !holds(); ++tries)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    return holds();
  }

  Reply Ask(const std::string& line, const std::string& body = "",
            const std::string& headers = "Host: localhost") const {
    const Caller caller(port_);
    caller.Send(RequestText(line, body, headers));
    return caller.Hear();
  }

  json Rows(size_t count) const {
    json body;
    for (size_t row = 0; row < count; ++row) {
      for (const Column& column : table_.columns) {
        body["rows"][row][column.spec.name] = column.IsMissing(row) ? json()
                                              : column.IsNumeric() && row % 2 == 0
                                                  ? json(column.numbers[row])
                                                  : json(column.Text(row));
      }
    }
    return body;
  }

  Table table_ = SimulateCustomers(300, 1);
  pid_t server_ = 0;
  int port_ = 0;
};

TEST_F(Serving, AnswersAsScoreDoesForOneRowOrMany) {
  table_.columns[4].spec.levels.emplace_back("Satellite");
  table_.columns[4].codes[5] = 3;
  WriteTable(table_, scratch_.Path("t.csv"));
  const Table wanted = Scores(ChurnModel::Load(scratch_.Path("m")), scratch_.Path("t.csv"));
  Start();
  for (const size_t count : {1, 300}) {
    const json answer = Ask("POST /score", Rows(count).dump()).Json();
    ASSERT_EQ(answer["scores"].size(), count);
    EXPECT_EQ(HasPart(answer["warnings"].dump(), "Satellite"), count > 1);
    for (size_t row = 0; row < count; ++row) {
      ASSERT_EQ(answer["scores"][row].size(), wanted.columns.size());
      for (const Column& column : wanted.columns) {
        ASSERT_EQ(answer["scores"][row][column.spec.name], column.IsMissing(row) ? json()
                                                           : column.IsNumeric()
                                                               ? json(column.numbers[row])
                                                               : json(column.Text(row)))
            << row;
      }
    }
  }
  EXPECT_THAT(Ask("GET /metrics").body,
              AllOf(HasSubstr("churnlab_rows_total 301\n"),
                    HasSubstr(R"(churnlab_drift_psi{column="contract"})")));
  EXPECT_THAT(Ask("GET /openapi.json").Json().dump(),
              AllOf(HasSubstr("tenure_months"), HasSubstr("churn_probability")));
  Stop();
  EXPECT_THAT(scratch_.Read("log") + scratch_.Read("out"),
              AllOf(Not(HasSubstr("SIM-")), Not(HasSubstr("Satellite"))));
}

TEST_F(Serving, ABadRequestIsRefusedWithItsPlaceAndTheRemedy) {
  Start();
  json body = Rows(3);
  body["rows"][2]["monthly_charge"] = "a lot";
  const Reply text = Ask("POST /score", body.dump());
  EXPECT_EQ(text.status, 400);
  EXPECT_THAT(text.body,
              AllOf(HasSubstr(R"("row":2,"column":"monthly_charge")"), HasSubstr("Send a number")));
  body["rows"][1].erase("contract");
  EXPECT_THAT(Ask("POST /score", body.dump()).body, HasSubstr(R"("row":1,"column":"contract")"));
  for (const std::string& bad :
       {std::string(), std::string("{\"rows\":["), std::string("[1]"), std::string(100'000, '[')})
    EXPECT_EQ(Ask("POST /score", bad).status, 400);
  EXPECT_EQ(Ask("POST /score", std::string(5 << 20, ' ')).status, 413);
  EXPECT_EQ(Ask("GET /score").status, 405);
  EXPECT_EQ(Ask("GET /m").status, 404);
  EXPECT_EQ(Ask("GET /health", "", "Host: localhost.example.com").status, 403);
  EXPECT_EQ(Ask("POST /score", Rows(1).dump()).status, 200);
}

TEST_F(Serving, AnyAddressButLoopbackNeedsATokenAndATokenIsEnforced) {
  EXPECT_THAT(Refusal([&] { Serve(scratch_.Path("m"), {.host = "0.0.0.0", .port = 0}, context_); }),
              HasSubstr("CHURNLAB_TOKEN"));
  Start("CHURNLAB_TOKEN=open-sesame");
  const std::string body = Rows(1).dump();
  EXPECT_EQ(Ask("POST /score", body).status, 401);
  EXPECT_EQ(Ask("POST /score", body, "Host: localhost\r\nAuthorization: Bearer open").status, 401);
  EXPECT_EQ(Ask("POST /score", body, "Host: localhost\r\nAuthorization: Bearer open-sesame").status,
            200);
}

TEST_F(Serving, ANewModelTakesOverAndADamagedOneDoesNotWithNoRequestLost) {
  const std::string next =
      Train(SimulateCustomers(300, 2), {}, {.classifier = "logistic"}, context_).model.Serialize();
  Start();
  std::atomic<bool> done = false;
  auto failures = std::async(std::launch::async, [&, body = Rows(1).dump()] {
    int count = 0;
    for (; !done; std::this_thread::sleep_for(std::chrono::milliseconds(1)))
      count += Ask("POST /score", body).status == 200 ? 0 : 1;
    return count;
  });
  const std::string first = Sha256Of(scratch_.Read("m"));
  scratch_.Write("m", next.substr(0, next.size() / 2));
  EXPECT_TRUE(Soon([&] { return Ask("GET /health").Json()["newer_file_refused"] == true; }));
  EXPECT_EQ(Ask("GET /health").Json()["model_sha256"], first);
  scratch_.Write("m", next);
  EXPECT_TRUE(Soon([&] { return Ask("GET /health").Json()["model_sha256"] == Sha256Of(next); }));
  done = true;
  EXPECT_EQ(failures.get(), 0);
}

TEST_F(Serving, ASignalToEndLetsTheRequestInHandFinish) {
  Start();
  const std::string request = RequestText("POST /score", Rows(2).dump());
  const Caller caller(port_);
  caller.Send(request.substr(0, 150));
  ASSERT_EQ(Ask("GET /health").status, 200);
  kill(server_, SIGTERM);
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  caller.Send(request.substr(150));
  EXPECT_EQ(caller.Hear().Json()["scores"].size(), 2);
  int status = -1;
  waitpid(std::exchange(server_, 0), &status, 0);
  EXPECT_EQ(status, 0);
}

using ServingSimulations = Serving;

TEST_F(ServingSimulations, SlowAndIdleClientsTimeOutAndStarveNobody) {
  Start();
  const std::string request = RequestText("POST /score", Rows(1).dump());
  std::vector<std::unique_ptr<Caller>> callers;
  for (size_t i = 0; i < 600; ++i)
    callers.emplace_back(std::make_unique<Caller>(port_))->Send(request.substr(0, i % 2 * 150));
  EXPECT_EQ(Ask("POST /score", Rows(1).dump()).status, 200);
  EXPECT_EQ(callers.back()->Hear().status, 408);
  EXPECT_EQ(callers[598]->Hear().status, 0);
}

}  // namespace
}  // namespace churnlab
