// Linked into every compiled solution. It measures from inside, so that starting the process is not charged,
// and writes "done WALL CPU OWN_CPU SLEEPS QUEUED BYTES CALLS ANSWERS", "thrown WHAT" or "refused WHY" to
// the descriptor in MASKBENCH_REPORT.
#include <sys/resource.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <exception>

namespace {

int channel;
struct { double wall, cpu, own_cpu, sleeps, queued; } spent;
long floor_bytes, recursive_calls;

double now(clockid_t clock) {
    timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

double queued_seconds() {
    double nanoseconds = 0;
    if (FILE* counts = std::fopen("/proc/thread-self/schedstat", "r")) {
        std::fscanf(counts, "%*f %lf", &nanoseconds);
        std::fclose(counts);
    }
    return 1e-9 * nanoseconds;
}

long sleeps() {
    rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_nvcsw;
}

long peak_bytes() {
    long kibibytes = 0;
    if (FILE* status = std::fopen("/proc/self/status", "r")) {
        for (char line[256]; std::fgets(line, sizeof line, status);) std::sscanf(line, "VmHWM: %ld", &kibibytes);
        std::fclose(status);
        return kibibytes * 1024;
    }
    rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;  // macOS, which counts in bytes
}

// How many calls of each function are under way. Used only when built with -finstrument-functions.
long& depth_of(void* function) {
    static struct { void* function; long depth; } slots[4096];
    size_t slot = reinterpret_cast<size_t>(function) / 16 % 4096;
    for (int tries = 0; slots[slot].function && slots[slot].function != function && tries < 4096; tries++)
        slot = (slot + 1) % 4096;
    slots[slot].function = function;
    return slots[slot].depth;
}

}  // namespace

extern "C" {

void maskbench_resume() {
    spent.queued -= queued_seconds();
    spent.sleeps -= sleeps();
    spent.own_cpu -= now(CLOCK_THREAD_CPUTIME_ID);
    spent.cpu -= now(CLOCK_PROCESS_CPUTIME_ID);
    spent.wall -= now(CLOCK_MONOTONIC);
}

void maskbench_pause() {
    spent.wall += now(CLOCK_MONOTONIC);
    spent.cpu += now(CLOCK_PROCESS_CPUTIME_ID);
    spent.own_cpu += now(CLOCK_THREAD_CPUTIME_ID);
    spent.sleeps += sleeps();
    spent.queued += queued_seconds();
}

void maskbench_report(const char* answer) {
    dprintf(channel, "done %.9f %.9f %.9f %.0f %.9f %ld %ld %s\n", spent.wall, spent.cpu, spent.own_cpu, spent.sleeps,
            spent.queued, peak_bytes() - floor_bytes, recursive_calls, answer);
    spent = {};
    recursive_calls = 0;
}

void maskbench_refuse(const char* reason) {
    dprintf(channel, "refused %s\n", reason);
    std::_Exit(0);
}

void __cyg_profile_func_enter(void* function, void*) { recursive_calls += depth_of(function)++ > 0; }
void __cyg_profile_func_exit(void* function, void*) { depth_of(function)--; }
}

// Before the user's own static initialisers, which are work done.
__attribute__((constructor(101))) static void start() {
    channel = std::atoi(std::getenv("MASKBENCH_REPORT"));
    std::set_terminate([] {
        try {
            if (const auto thrown = std::current_exception()) std::rethrow_exception(thrown);
        } catch (const std::exception& error) {
            dprintf(channel, "thrown %.500s\n", error.what());
        } catch (...) {
        }
        std::abort();
    });
    floor_bytes = peak_bytes();
    maskbench_resume();
}

// A whole program ends here. So does a function that calls exit, whose report then has no answer.
__attribute__((destructor(101))) static void finish() {
    maskbench_pause();
    maskbench_report("");
}
