#pragma once

#include <string>
#include <string_view>

namespace churnlab {

// The text in Latin letters without accents, as far as ICU can: "Köln" is "Koln", "套餐" "tao can".
std::string Transliterate(std::string_view text);

}  // namespace churnlab
