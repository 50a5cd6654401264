#pragma once

#include <array>
#include <string_view>

namespace churnlab::cli {

// With this before the words so far, churnlab prints what the last could become.
inline constexpr std::string_view kCompleteCommand = "__complete";

// Sets up completion in one shell. Where churnlab offers nothing, the shell offers files.
struct ShellScript {
  std::string_view name;
  std::string_view text;
};

inline constexpr std::array kShellScripts = {ShellScript{"bash", R"sh(_churnlab() {
  mapfile -t COMPREPLY < <(churnlab __complete "${COMP_WORDS[@]:1:COMP_CWORD}")
}
complete -o default -F _churnlab churnlab
)sh"},
                                             ShellScript{"zsh", R"sh(_churnlab() {
  local -a found=(${(f)"$(churnlab __complete "${(@)words[2,CURRENT]}")"})
  if (($#found)); then compadd -a found; else _files; fi
}
compdef _churnlab churnlab
)sh"},
                                             ShellScript{"fish", R"sh(function __churnlab_complete
  set -l last (commandline -ct)
  churnlab __complete (commandline -opc)[2..] "$last"
end
complete -c churnlab -f -n '__churnlab_complete | string length -q' -a '(__churnlab_complete)'
)sh"}};

}  // namespace churnlab::cli
