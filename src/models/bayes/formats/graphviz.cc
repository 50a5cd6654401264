#include "models/bayes/formats/graphviz.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <map>
#include <thread>

#include "base/owned.h"
#include "base/text.h"

namespace churnlab {
namespace {

// Graphviz gives a meaning to backslashes and to HTML's entities.
std::string Quoted(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c == '&' ? "&amp;" : std::string(1, c);
  }
  return quoted + '"';
}

// Runs `dot` with no shell between. Files stand in for pipes, which could fill and block.
bool RunDot(FILE* in, FILE* out, const Context& context) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(in), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(out), STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  std::string program = "dot";
  std::string format = "-Tsvg";
  const std::array<char*, 3> words = {program.data(), format.data(), nullptr};
  pid_t child = 0;
  const int error = posix_spawnp(&child, program.c_str(), &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return false;
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (context.Cancelled()) kill(child, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  context.ThrowIfCancelled();
  return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

}  // namespace

std::string ToDot(const NetworkGraph& graph) {
  const std::vector<std::string> names = RenameUniquely(
      graph.nodes, [](const std::string& name) { return Shorten(Printable(name), 200); });
  std::map<std::string, std::string> ids;
  std::string dot = R"(digraph network {
  graph [bgcolor="white", nodesep=0.25, ranksep=0.4];
  node [shape=box, style="rounded,filled", fillcolor="white", color="#8a94a3", fontname="Helvetica", fontsize=12, height=0.35];
  edge [color="#566273", arrowsize=0.7];
)";
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string& name = graph.nodes[i];
    std::string_view style;
    if (name == graph.target) style = R"(, class="target", fillcolor="#1f63b4", fontcolor="white")";
    if (std::ranges::count(graph.blanket, name) > 0)
      style = R"(, class="member", fillcolor="#dbe9fb", color="#1f63b4", penwidth=2)";
    ids[name] = Quoted(names[i]);
    dot += fmt::format("  {} [label={}{}];\n", ids[name], Quoted(Shorten(names[i], 40)), style);
  }
  for (const Arc& arc : graph.arcs) {
    const bool open = std::ranges::count(graph.undirected, arc) > 0;
    dot += fmt::format("  {} -> {}{};\n", ids[arc.from], ids[arc.to],
                       open ? " [style=dashed, dir=none]" : "");
  }
  return dot + "}\n";
}

std::optional<std::string> DrawSvg(const NetworkGraph& graph, const Context& context) {
  const Owned<FILE, std::fclose> in(std::tmpfile());
  const Owned<FILE, std::fclose> out(std::tmpfile());
  if (!in || !out || std::fputs(ToDot(graph).c_str(), in.get()) < 0 ||
      std::fseek(in.get(), 0, SEEK_SET) != 0 || !RunDot(in.get(), out.get(), context))
    return std::nullopt;
  std::string svg(std::max<off_t>(0, lseek(fileno(out.get()), 0, SEEK_END)), ' ');
  if (pread(fileno(out.get()), svg.data(), svg.size(), 0) != std::ssize(svg) ||
      svg.find("<svg") == std::string::npos)
    return std::nullopt;
  return svg;
}

}  // namespace churnlab
