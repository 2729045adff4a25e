// Record the stack on a timer's signal. probe.cpp includes this in the build that is sampled, and sampler.cpp makes a
// library of it for the compiled code that Python calls.
//
// If MASKBENCH_SAMPLES names a file, a program is sampled every MASKBENCH_INTERVAL microseconds, and each stack is added
// to that file as a line of offsets into the program.
#include <dlfcn.h>
#include <execinfo.h>
#include <sys/time.h>
#include <sys/ucontext.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

namespace sampler {

constexpr int most_samples = 8192, most_frames = 64;
void* frames[most_samples][most_frames];
int depths[most_samples];
volatile sig_atomic_t count;

// Fill in the interrupted address, and then one inside each of the calls that led there. Return how many there are.
// It must be part of the handler itself, so that the number of frames to leave out is known.
__attribute__((always_inline)) inline int record_stack(void** stack, void* context) {
    void* found[most_frames + 2];
#ifdef __APPLE__
    // Its backtrace follows frame pointers, and so goes from the handler's two frames straight to the callers.
    const int depth = backtrace(found + 1, most_frames + 1) - 1;
    const auto& registers = static_cast<ucontext_t*>(context)->uc_mcontext->__ss;
#ifdef __x86_64__
    found[2] = reinterpret_cast<void*>(registers.__rip);
#else
    found[2] = reinterpret_cast<void*>(__darwin_arm_thread_state64_get_pc(registers));
#endif
#else
    const int depth = backtrace(found, most_frames + 2) - 2;
#endif
    // The first two frames are the handler's. The third was interrupted, and the rest point just past their calls.
    for (int place = 0; place < depth; place++) stack[place] = static_cast<char*>(found[place + 2]) - (place > 0);
    return depth;
}

void handle(int number, void (*handler)(int, siginfo_t*, void*)) {
    void* first;
    backtrace(&first, 1);  // its first call loads a library, which a signal handler must not do
    struct sigaction action = {};
    action.sa_sigaction = handler;
    action.sa_flags = SA_RESTART | SA_SIGINFO;
    sigaction(number, &action, nullptr);
}

void take_sample(int, siginfo_t*, void* context) {
    if (count == most_samples) return;
    depths[count] = record_stack(frames[count], context);
    count = count + 1;
}

void set_timer(long first, long interval) {
    const itimerval timer = {{0, static_cast<suseconds_t>(interval)}, {0, static_cast<suseconds_t>(first)}};
    setitimer(ITIMER_REAL, &timer, nullptr);
}

void start() {
    if (!std::getenv("MASKBENCH_SAMPLES")) return;
    handle(SIGALRM, take_sample);
    const long interval = std::atol(std::getenv("MASKBENCH_INTERVAL"));
    set_timer(1 + getpid() * 7919L % interval, interval);  // so that each run is sampled at other moments
}

void finish() {
    const char* path = std::getenv("MASKBENCH_SAMPLES");
    FILE* file = path ? (set_timer(0, 0), std::fopen(path, "a")) : nullptr;
    if (!file) return;
    Dl_info program, found;
    dladdr(reinterpret_cast<void*>(&take_sample), &program);
    for (int sample = 0; sample < count; sample++) {
        for (int depth = 0; depth < depths[sample]; depth++) {
            const char* address = static_cast<char*>(frames[sample][depth]);
            if (dladdr(address, &found) && found.dli_fbase == program.dli_fbase)
                std::fprintf(file, "%lx ", static_cast<long>(address - static_cast<char*>(program.dli_fbase)));
        }
        std::fputc('\n', file);
    }
    count = 0;
    std::fclose(file);
}

}  // namespace sampler
