// The sampler as a library, which a Python worker loads to see inside Numba and Cython.
#include "sampler.hpp"

#include <cerrno>

namespace {

volatile sig_atomic_t output = -1, next_signal;

// Write a line of addresses, and then have Python write its own stack. printf may not be called in a handler.
void write_sample(int, siginfo_t*, void* context) {
    if (output < 0) return;
    const int error = errno;
    void* stack[sampler::most_frames];
    char line[17 * sampler::most_frames + 16] = "\nMachine code:", *end = line + sizeof "\nMachine code:" - 1;
    for (int place = 0, depth = sampler::record_stack(stack, context); place < depth; place++) {
        const uint64_t address = reinterpret_cast<uintptr_t>(stack[place]);
        *end++ = ' ';
        for (int shift = 60; shift >= 0; shift -= 4) *end++ = "0123456789abcdef"[address >> shift & 15];
    }
    *end++ = '\n';
    if (write(output, line, end - line) > 0) raise(next_signal);
    errno = error;
}

}  // namespace

// On each of these signals, write to the file and raise the next. A file of -1 stops that.
extern "C" void maskbench_sample(int number, int file, int next) {
    output = file;
    next_signal = next;
    sampler::handle(number, write_sample);
}
