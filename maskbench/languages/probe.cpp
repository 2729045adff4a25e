// Linked into every compiled solution. It measures from inside, so that starting the process is not charged,
// and writes "done SECONDS BYTES CALLS ANSWERS", "thrown WHAT" or "refused WHY" to
// the descriptor in MASKBENCH_REPORT.
#include <sys/resource.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <exception>

namespace {

int channel;
double spent, since;
long floor_bytes, recursive_calls;

double now() {
    timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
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

void maskbench_resume() { since = now(); }
void maskbench_pause() { spent += now() - since; }

void maskbench_report(const char* answer) {
    dprintf(channel, "done %.9f %ld %ld %s\n", spent, peak_bytes() - floor_bytes, recursive_calls, answer);
    spent = recursive_calls = 0;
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
