#include "support/process.h"

#include <fmt/core.h>
#include <glib-unix.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "support/glib_error.h"

namespace atomlens {
namespace {

void closePipe(int& pipe) {
  if (pipe >= 0) close(pipe);
  pipe = -1;
}

void drainPipe(int& pipe, std::string& into) {
  std::array<char, 65536> chunk;
  const ssize_t got = read(pipe, chunk.data(), chunk.size());
  if (got > 0) {
    into.append(chunk.data(), got);
  } else if (got == 0 || errno != EINTR) {
    closePipe(pipe);
  }
}

}  // namespace

ChildProcess::ChildProcess(const std::vector<std::string>& command) {
  std::signal(SIGPIPE, SIG_IGN);  // writing to a child that has died must not end this process
  std::vector<gchar*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& word : command) arguments.push_back(const_cast<gchar*>(word.c_str()));
  arguments.push_back(nullptr);

  const auto flags = static_cast<GSpawnFlags>(G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD);
  const GSpawnChildSetupFunc leadOwnGroup = [](gpointer) { setpgid(0, 0); };
  GError* error = nullptr;
  if (!g_spawn_async_with_pipes(nullptr, arguments.data(), nullptr, flags, leadOwnGroup, nullptr,
                                &pid_, &inputPipe_, &outputPipe_, &errorPipe_, &error)) {
    throwGlibError(ErrorKind::Missing, command.front(), error);
  }
  g_unix_set_fd_nonblocking(inputPipe_, TRUE, nullptr);
}

ChildProcess::~ChildProcess() {
  kill();
  wait();
  for (int* pipe : {&inputPipe_, &outputPipe_, &errorPipe_}) closePipe(*pipe);
}

void ChildProcess::closeInput() { closePipe(inputPipe_); }

bool ChildProcess::pump(Clock::time_point deadline) {
  if (outputPipe_ < 0 && errorPipe_ < 0) return false;
  std::array<pollfd, 3> pipes{{{outputPipe_, POLLIN, 0},
                               {errorPipe_, POLLIN, 0},
                               {unsent_.empty() ? -1 : inputPipe_, POLLOUT, 0}}};
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
  poll(pipes.data(), pipes.size(), static_cast<int>(std::max<long>(left.count(), 0)));
  if (pipes[0].revents != 0) drainPipe(outputPipe_, output_);
  if (pipes[1].revents != 0) drainPipe(errorPipe_, errors_);
  if (pipes[2].revents != 0) {
    const ssize_t sent = write(inputPipe_, unsent_.data() + sent_, bytesUnsent());
    if (sent >= 0) sent_ += sent;
    if (bytesUnsent() == 0) unsent_ = std::string(), sent_ = 0;
    if (sent < 0 && errno == EPIPE) closeInput();
  }
  return true;
}

void ChildProcess::kill() const {
  if (!status_) ::kill(-pid_, SIGKILL);
}

int ChildProcess::wait() {
  if (!status_) {
    int raw = 0;
    while (waitpid(pid_, &raw, 0) < 0 && errno == EINTR) {
    }
    status_ = WIFSIGNALED(raw) ? 128 + WTERMSIG(raw) : WEXITSTATUS(raw);
  }
  return *status_;
}

ProgramOutput runProgram(const std::vector<std::string>& command, std::chrono::seconds limit,
                         const std::stop_token& stop) {
  ChildProcess child(command);
  child.closeInput();
  const auto deadline = ChildProcess::Clock::now() + limit;
  constexpr std::chrono::milliseconds kStopLatency{5};
  while (child.pump(std::min(deadline, ChildProcess::Clock::now() + kStopLatency))) {
    if (stop.stop_requested()) throw Error(ErrorKind::Failed, "Cancelled.");
    if (ChildProcess::Clock::now() >= deadline) {
      throw Error(ErrorKind::Failed, fmt::format("{} did not finish in {} s and was stopped.",
                                                 command.front(), limit.count()));
    }
  }
  return {child.wait(), std::move(child.output()), std::move(child.errors())};
}

std::string shellLine(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    const bool plain = !word.empty() && std::ranges::all_of(word, [](char c) {
      return g_ascii_isalnum(c) || std::string_view("-_./,:=+").find(c) != std::string_view::npos;
    });
    g_autofree gchar* quoted = g_shell_quote(word.c_str());
    line += line.empty() ? "" : " ";
    line += plain ? word.c_str() : quoted;
  }
  return line;
}

std::vector<std::string> shellWords(const std::string& line) {
  gint count = 0;
  g_auto(GStrv) words = nullptr;
  GError* error = nullptr;
  if (g_shell_parse_argv(line.c_str(), &count, &words, &error)) return {words, words + count};
  if (error->code != G_SHELL_ERROR_EMPTY_STRING)
    throwGlibError(ErrorKind::BadInput, "quoting", error);
  g_error_free(error);
  return {};
}

}  // namespace atomlens
