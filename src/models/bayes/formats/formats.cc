#include "models/bayes/formats/formats.h"

#include "base/fail.h"
#include "base/text.h"
#include "models/bayes/formats/lexer.h"

namespace churnlab {

Network ParseNetwork(std::string_view text, const std::string& name) {
  if (Trim(text).starts_with('<')) return ParseXmlBif(text, name);
  Lexer start(text, name, {"{(", /*percent_comments=*/true});
  if (start.Accept("network") || start.Accept("variable")) return ParseBif(text, name);
  if (start.Accept("net") || start.Accept("node") || start.Accept("discrete") ||
      start.Accept("class"))
    return ParseHugin(text, name);
  Fail("{} is not a network. Give a model from `network learn`, or a BIF, XMLBIF or Hugin file.",
       name);
}

}  // namespace churnlab
