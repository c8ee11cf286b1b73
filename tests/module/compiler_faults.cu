// Sends this program's own compiler a signal while it has a request. The launch must fail, and the next must work.
// Usage: compiler_faults SIGNAL_NUMBER
#include "../conformance/common.h"

#include <csignal>
#include <fstream>
#include <glob.h>
#include <sstream>
#include <thread>
#include <unistd.h>

template <int Step> __global__ void add(int *number) { *number += Step; }

static std::string contents(const std::string &path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

static bool isInState(pid_t process, char state) {
    return contents(fmt("/proc/%d/stat", process)).find(fmt(") %c ", state)) != std::string::npos;
}

// It is not a child, but it inherits heddle's settings.
static pid_t compilerWith(const std::string &setting) {
    glob_t found;
    glob("/proc/[0-9]*/environ", 0, nullptr, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (contents(found.gl_pathv[i]).find(setting + '\0') != std::string::npos)
            return atoi(found.gl_pathv[i] + strlen("/proc/"));
    exit(1);
}

int main(int, char **argv) {
    std::string mark = fmt("HEDDLE_STARTED_BY=%d", getpid());
    putenv(mark.data());
    setenv("XDG_CACHE_HOME", "/dev/null", 1);
    int *number = zeros<int>(1);
    add<1><<<1, 1>>>(number);
    SYNC();

    pid_t compiler = compilerWith(mark);
    kill(compiler, SIGSTOP);
    while (!isInState(compiler, 'T')) usleep(1000);
    std::thread sender([&] {
        for (int asleep = 0; asleep < 20; usleep(1000)) asleep = isInState(getpid(), 'S') ? asleep + 1 : 0;
        kill(compiler, atoi(argv[1]));
        kill(compiler, SIGCONT);
    });
    add<10><<<1, 1>>>(number);
    cudaError_t launched = cudaGetLastError(), finished = cudaDeviceSynchronize();
    sender.join();
    if (launched != cudaErrorUnknown && finished != cudaErrorUnknown) return 1;
    if (finished) return 0; // the compiler had accepted the kernel before the signal reached it
    add<10><<<1, 1>>>(number);
    if (download(number, 1)[0] != 11) abort();
}
