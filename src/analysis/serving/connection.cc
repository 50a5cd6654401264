#include "analysis/serving/connection.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

namespace churnlab {

using std::chrono::milliseconds;

Connection::Connection(int socket) : socket_(socket) {
  const int on = 1;
  setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
}

Connection::~Connection() { close(socket_); }

void Connection::Drop() const { shutdown(socket_, SHUT_RDWR); }

bool Connection::Wait(int events, Clock::time_point until) {
  pollfd wanted{.fd = socket_, .events = static_cast<int16_t>(events), .revents = 0};
  waiting_since_ = deadline_ - kPatience;
  int ready = 0;
  do {
    const auto left = std::chrono::ceil<milliseconds>(until - Clock::now()).count();
    ready = poll(&wanted, 1, static_cast<int>(std::max<int64_t>(left, 0)));
  } while (ready < 0 && errno == EINTR);
  if (ready > 0) waiting_since_ = Clock::time_point::max();
  return ready > 0;
}

bool Connection::Receive(Clock::time_point until) {
  std::array<char, 1 << 14> block;
  if (ended_ || !Wait(POLLIN, until)) return false;
  const ssize_t count = recv(socket_, block.data(), block.size(), MSG_DONTWAIT);
  ended_ = count <= 0;
  received_.assign(block.data(), ended_ ? 0 : count);
  taken_ = 0;
  return !ended_;
}

bool Connection::AwaitRequest(size_t most_bytes, const std::atomic<bool>& stopping) {
  constexpr milliseconds kSpell(200);
  deadline_ = Clock::now() + kPatience;
  while (taken_ == received_.size() &&
         !Receive(Clock::now() + (stopping ? milliseconds(0) : kSpell))) {
    if (ended_ || stopping || timed_out()) return false;
  }
  deadline_ = Clock::now() + kPatience;
  allowance_ = most_bytes;
  return true;
}

ptrdiff_t Connection::Read(char* to, size_t most) {
  if (allowance_ == 0) return -1;
  // The client may be waiting for a "100 Continue".
  if (taken_ == received_.size() && (timed_out() || !Flush() || !Receive(deadline_))) return -1;
  const size_t count = received_.copy(to, std::min(most, allowance_), taken_);
  taken_ += count;
  allowance_ -= count;
  return static_cast<ptrdiff_t>(count);
}

bool Connection::Flush() {
  const Clock::time_point until = Clock::now() + kPatience;
  for (size_t sent = 0; sent < unsent_.size();) {
    const ssize_t count =
        send(socket_, &unsent_[sent], unsent_.size() - sent, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count < 0 && (errno != EAGAIN || Clock::now() > until || !Wait(POLLOUT, until)))
      return false;
    sent += std::max<ssize_t>(count, 0);
  }
  unsent_ = std::string();
  return true;
}

void Connection::Linger() {
  shutdown(socket_, SHUT_WR);
  const Clock::time_point until = Clock::now() + std::chrono::seconds(2);
  while (Clock::now() < until && Receive(until)) {
  }
}

}  // namespace churnlab
