#include "fuzz/workers/janitor.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <thread>

#include "absl/strings/str_cat.h"
#include "base/temporaries.h"

namespace hlofuzz {
namespace {

// What the workers started dies just after them, and may write until then.
constexpr std::chrono::milliseconds kTimeForAllToDie(100);

// The pipe ends once the owner and its workers are dead.
[[noreturn]] void AwaitDeath(
    pid_t owner, int pipe, const std::vector<std::filesystem::path>& folders) {
  setsid();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    std::signal(signal, SIG_IGN);
  for (char nothing = 0; read(pipe, &nothing, 1) != 0;) continue;
  for (const auto& folder : folders) RemoveTemporariesOf(owner, folder);
  std::this_thread::sleep_for(kTimeForAllToDie);
  for (const auto& folder : folders) RemoveTemporariesOf(owner, folder);
  _exit(0);
}

}  // namespace

Janitor::Janitor(const std::vector<std::filesystem::path>& folders) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return;
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t owner = getpid();
  pid_ = fork();
  if (pid_ == 0) {
    close(ends[1]);
    AwaitDeath(owner, ends[0], folders);
  }
  close(ends[0]);
  pipe_ = ends[1];
}

Janitor::~Janitor() {
  if (pid_ > 0) {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  close(pipe_);
  for (int waits = 0; waits < 1000 && ReapOrphans(); ++waits)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

bool ReapOrphans() {
  bool any_lives = false;
  std::ifstream children(
      absl::StrCat("/proc/self/task/", getpid(), "/children"));
  // Workers are in this process's group, and the janitor has its own session.
  for (pid_t child = 0; children >> child;) {
    if (getpgid(child) != getpgrp() && getsid(child) == getsid(0))
      any_lives |= waitpid(child, nullptr, WNOHANG) == 0;
  }
  return any_lives;
}

}  // namespace hlofuzz
