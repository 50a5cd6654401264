#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

// Look-ups in a list of implementations, each with a `name`.
namespace churnlab {

template <typename Kind, size_t kCount>
std::vector<std::string> NamesOf(const std::array<Kind, kCount>& kinds) {
  std::vector<std::string> names;
  names.reserve(kCount);
  for (const Kind& kind : kinds) names.emplace_back(kind.name);
  return names;
}

template <typename Kind, size_t kCount>
const Kind* FindNamed(const std::array<Kind, kCount>& kinds, std::string_view name) {
  for (const Kind& kind : kinds) {
    if (kind.name == name) return &kind;
  }
  return nullptr;
}

// The entry with that name. Any other name is refused as a value of `option`.
template <typename Kind, size_t kCount>
const Kind& Choose(const std::array<Kind, kCount>& kinds, std::string_view option,
                   const std::string& name) {
  RequireChoice(option, name, NamesOf(kinds));
  return *FindNamed(kinds, name);
}

}  // namespace churnlab
