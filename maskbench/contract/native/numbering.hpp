// Numbers distinct keys 0, 1, 2, ... as they are met. It is a flat hash table, several times as fast as std's.
#pragma once

#include <cstdint>
#include <vector>

namespace native {

class Numbering {
    static constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;  // times 2^64: it spreads neighbouring keys evenly
    static constexpr size_t slots_per_key = 4;                    // at the least, so that most searches look once
    int slot_bits;
    std::vector<int> slots;

    // The slot that holds this key's number, or the empty one that would.
    size_t slot_of(uint64_t key) const {
        size_t slot = key * golden_ratio >> (64 - slot_bits);
        while (slots[slot] != absent && keys[slots[slot]] != key)
            slot = (slot + 1) & (slots.size() - 1);
        return slot;
    }

public:
    static constexpr int absent = -1;
    std::vector<uint64_t> keys;  // by number

    // It has room for `expected` keys before it must grow.
    explicit Numbering(size_t expected)
        : slot_bits(64 - __builtin_clzll(slots_per_key * expected | 1)), slots(size_t(1) << slot_bits, absent) {
        keys.reserve(expected);
    }

    int find(uint64_t key) const {
        return slots[slot_of(key)];
    }

    // The key's number, new or old. Needs fewer than 2^31 keys.
    int add(uint64_t key) {
        const size_t slot = slot_of(key);
        if (slots[slot] != absent)
            return slots[slot];
        slots[slot] = keys.size();
        keys.push_back(key);
        if (slots_per_key * keys.size() > slots.size()) {
            slots.assign(size_t(1) << ++slot_bits, absent);
            for (size_t number = 0; number < keys.size(); number++)
                slots[slot_of(keys[number])] = number;
        }
        return keys.size() - 1;
    }
};

}  // namespace native
