int solve(vector<int> left, vector<int> right) {
    int total = 0;
    for (const int a : left) {
        const auto nearest = ranges::min_element(right, {}, [a](int b) { return a ^ b; });
        total += a ^ *nearest;
        right.erase(nearest);
    }
    return total;
}
