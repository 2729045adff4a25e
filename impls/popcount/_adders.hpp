// Each bit position of a vector has a counter of its own, with one vector for each binary digit. Only what overflows
// the highest digit is really counted. Compiled for each path, so it has no include guard.

using Bits = Vector<uint64_t>;

constexpr int digits = 5;
constexpr size_t words_per_round = lanes<uint64_t> << digits;

// Adds two bits to a digit at every position, and returns the carries.
ALWAYS_INLINE Bits add_to_digit(Bits& digit, Bits a, Bits b) {
#if VECTOR_BYTES == 64  // it has any function of three bits as one instruction, which takes the truth table
    constexpr int at_least_two = 0b11101000, odd = 0b10010110;
    const Bits carries = Bits(_mm512_ternarylogic_epi64(__m512i(digit), __m512i(a), __m512i(b), at_least_two));
    digit = Bits(_mm512_ternarylogic_epi64(__m512i(digit), __m512i(a), __m512i(b), odd));
#else
    const Bits just_one = a ^ b;
    const Bits carries = (a & b) | (just_one & digit);
    digit ^= just_one;
#endif
    return carries;
}

// Adds 2^level vectors to the lowest `level` digits, and returns what overflows them.
template <int level>
ALWAYS_INLINE Bits add_vectors(Bits* counters, const uint64_t* words) {
    if constexpr (level == 0) {
        // Stops the compiler from reordering the loads, so that the processor can foresee them. A prefetch costs more.
        std::atomic_signal_fence(std::memory_order_seq_cst);
        return load(words);
    } else {
        const Bits first = add_vectors<level - 1>(counters, words);
        const Bits second = add_vectors<level - 1>(counters, words + (lanes<uint64_t> << (level - 1)));
        return add_to_digit(counters[level - 1], first, second);
    }
}

ALWAYS_INLINE uint64_t count_each(const uint64_t* words, size_t size) {
    uint64_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += __builtin_popcountll(words[i]);
    return count;
}

ALWAYS_INLINE uint64_t count_vector(Bits bits) {
    uint64_t words[lanes<uint64_t>];
    store(words, bits);
    return count_each(words, lanes<uint64_t>);
}

static uint64_t count_words(const uint64_t* words, size_t size) {
    // A load that crosses two cache lines costs double, so the vectors start at a boundary.
    size_t done = std::min(size, -uintptr_t(words) % vector_bytes / sizeof(uint64_t));
    uint64_t count = count_each(words, done);
    Bits counters[digits] = {};
    for (; done + words_per_round <= size; done += words_per_round)
        count += count_vector(add_vectors<digits>(counters, words + done)) << digits;
    for (int digit = 0; digit < digits; digit++)
        count += count_vector(counters[digit]) << digit;
    return count + count_each(words + done, size - done);
}
