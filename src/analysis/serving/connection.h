#pragma once

#include <atomic>
#include <chrono>
#include <string>

namespace churnlab {

// One client's socket, buffered. A request has a time and a size, after which reading fails, so a
// client that sends a byte now and then holds nothing for long.
class Connection {
 public:
  using Clock = std::chrono::steady_clock;
  // To be idle, to send a whole request, and to take a whole answer.
  static constexpr std::chrono::seconds kPatience{10};

  explicit Connection(int socket);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  // Waits for a request, which may then have `most_bytes`. False if the client has gone, or is idle
  // for too long or when the server is `stopping`.
  bool AwaitRequest(size_t most_bytes, const std::atomic<bool>& stopping);
  // As read(2) does.
  ptrdiff_t Read(char* to, size_t most);
  void Write(std::string_view bytes) { unsent_ += bytes; }
  bool Flush();
  // Takes in what is still coming for a moment, since closing on unread bytes can lose the answer.
  void Linger();

  [[nodiscard]] int socket() const { return socket_; }
  [[nodiscard]] bool timed_out() const { return Clock::now() >= deadline_; }
  // These two are for another thread: since when the client has kept it waiting, or the end of
  // time.
  [[nodiscard]] Clock::time_point waiting_since() const { return waiting_since_; }
  void Drop() const;

 private:
  bool Wait(int events, Clock::time_point until);
  bool Receive(Clock::time_point until);

  int socket_;
  std::string received_;
  size_t taken_ = 0;
  std::string unsent_;
  size_t allowance_ = 0;
  bool ended_ = false;
  Clock::time_point deadline_;
  std::atomic<Clock::time_point> waiting_since_ = Clock::time_point::max();
};

}  // namespace churnlab
