#include <gtest/gtest.h>
#include <pthread.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>

#include "math/nn/matmul.h"

namespace churnlab::nn {
namespace {

uintptr_t stack_start = 0;
size_t stack_size = 0;
std::atomic<int> handled = 0;
std::atomic<int> handled_off_the_stack = 0;

void NoteFrame(int /*signal*/) {
  const auto frame = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (frame - stack_start >= stack_size) ++handled_off_the_stack;
  ++handled;
}

void FindThisThreadsStack() {
  pthread_attr_t attributes;
  void* start = nullptr;
  ASSERT_EQ(pthread_getattr_np(pthread_self(), &attributes), 0);
  ASSERT_EQ(pthread_attr_getstack(&attributes, &start, &stack_size), 0);
  pthread_attr_destroy(&attributes);
  stack_start = reinterpret_cast<uintptr_t>(start);
}

TEST(Matmul, NoSignalHandlerWritesOnTheHeap) {
  // Deep enough that oneDNN keeps its workspace on the heap.
  constexpr MatmulShape kDeep{.m = 32, .k = 4096, .n = 32};
  Floats a(kDeep.m * kDeep.k, 1), b(kDeep.k * kDeep.n, 1), c(kDeep.m * kDeep.n);
  Matmul product(kDeep, Precision::kFloat32, false);
  ASSERT_NO_FATAL_FAILURE(FindThisThreadsStack());
  const auto before = std::signal(SIGUSR1, NoteFrame);
  {
    const std::jthread sender([target = pthread_self()](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        pthread_kill(target, SIGUSR1);
        std::this_thread::sleep_for(std::chrono::microseconds(100));
      }
    });
    while (handled < 100) product.Run({a.data()}, {b.data()}, c.data());
  }
  std::signal(SIGUSR1, before);
  EXPECT_EQ(handled_off_the_stack, 0);
  EXPECT_EQ(c, Floats(c.size(), kDeep.k));
}

}  // namespace
}  // namespace churnlab::nn
