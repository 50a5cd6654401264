// Looks at 64 bytes at a time, as one bit for each (Langdale and Lemire, 2019).

#include "data/io/formats/text/cell_ends.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "data/io/formats/text/cell_ends.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace churnlab::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t kBlockBytes = 64;

HWY_INLINE uint64_t BitsOf(const char* block, char wanted) {
  const hn::CappedTag<uint8_t, kBlockBytes> tag;
  uint64_t bits = 0;
  for (size_t i = 0; i < kBlockBytes; i += hn::Lanes(tag)) {
    uint64_t some = 0;
    hn::StoreMaskBits(tag,
                      hn::Eq(hn::LoadU(tag, reinterpret_cast<const uint8_t*>(block) + i),
                             hn::Set(tag, static_cast<uint8_t>(wanted))),
                      reinterpret_cast<uint8_t*>(&some));
    bits |= some << i;
  }
  return bits;
}

// Each bit becomes the parity of itself and those below it.
HWY_INLINE uint64_t RunningParity(uint64_t bits) {
  for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
}

CellEnds FindCellEndsKernel(std::string_view text, char delimiter) {
  // Places are written in groups, past the last one, so that their count is seldom mispredicted.
  constexpr size_t kGroup = 16;
  CellEnds ends{std::vector<uint32_t>(text.size() / 4)};
  size_t count = 0;
  uint64_t quoted = 0;
  uint64_t returns = 0;
  uint64_t any_quotes = 0;
  uint64_t odd_breaks = 0;
  std::array<char, kBlockBytes> last{};
  for (size_t first = 0; first < text.size(); first += kBlockBytes) {
    const char* block = text.data() + first;
    if (first + kBlockBytes > text.size()) {
      text.copy(last.data(), kBlockBytes, first);
      block = last.data();
    }
    const uint64_t quotes = BitsOf(block, '"');
    const uint64_t feeds = BitsOf(block, '\n');
    const uint64_t carried_return = returns >> 63;
    returns = BitsOf(block, '\r');
    quoted = RunningParity(quotes) ^ (0 - (quoted >> 63));
    any_quotes |= quotes;
    odd_breaks |= (feeds & quoted) | ((returns << 1 | carried_return) & ~feeds);
    ends.lines += std::popcount(feeds);

    uint64_t stops = (BitsOf(block, delimiter) & ~quoted) | feeds;
    if (count + kBlockBytes > ends.places.size()) ends.places.resize(2 * count + kBlockBytes);
    uint32_t* place = &ends.places[count];
    count += std::popcount(stops);
    while (stops != 0) {
      for (size_t i = 0; i < kGroup; ++i, stops &= stops - 1)
        *place++ = static_cast<uint32_t>(first + std::countr_zero(stops));
    }
  }
  ends.places.resize(count);
  ends.has_quotes = any_quotes != 0;
  ends.has_odd_break = (odd_breaks | returns >> 63) != 0;
  return ends;
}

}  // namespace churnlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace churnlab {

HWY_EXPORT(FindCellEndsKernel);

CellEnds FindCellEnds(std::string_view text, char delimiter) {
  return HWY_DYNAMIC_DISPATCH(FindCellEndsKernel)(text, delimiter);
}

}  // namespace churnlab
#endif
