// What LeetCode supplies above a solution.
#if __has_include(<bits/stdc++.h>)
#include <bits/stdc++.h>
#else
#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <deque>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <queue>
#include <set>
#include <sstream>
#include <stack>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>
#endif
using namespace std;

extern "C" void maskbench_pause(), maskbench_resume(), maskbench_report(const char* answer);

// Defined above the user's text, where its macros cannot reach.
namespace maskbench_driver {

template <class T>
bool read(T& value) {
    unsigned long long number;
    return std::scanf("%llu", &number) == 1 && (value = number, true);
}

template <class T>
bool read(std::vector<T>& items) {
    size_t count;
    if (!read(count)) return false;
    items.resize(count);
    for (T& item : items) read(item);
    return true;
}

template <class T>
std::string text(T answer) {
    if constexpr (std::is_floating_point_v<T>) {
        char digits[64];
        std::snprintf(digits, sizeof digits, "%.17e", double(answer));
        return digits;
    } else if constexpr (sizeof(T) > sizeof(long long)) {
        if (answer < 0) return "-" + text(-static_cast<unsigned __int128>(answer));
        return (answer > 9 ? text(answer / 10) : "") + char('0' + answer % 10);
    } else {
        return std::to_string(answer);
    }
}

// Answers cases from standard input until it closes, each on a new instance.
template <class Class, bool per_item, class... Types, class Call>
int serve(Call call) {
    for (maskbench_pause();;) {
        std::tuple<Types...> args;
        if (!std::apply([](auto&... each) { return (read(each) && ...); }, args)) std::_Exit(0);
        maskbench_resume();
        const auto answer = [&] {
            const auto solution = std::make_unique<Class>();
            if constexpr (per_item) {
                long long sum = 0;
                for (auto item : std::get<0>(args)) sum += call(solution, item);
                return sum;
            } else {
                return std::apply([&](auto&... each) { return call(solution, each...); }, args);
            }
        }();
        maskbench_pause();
        maskbench_report(text(answer).c_str());
    }
}

}  // namespace maskbench_driver
