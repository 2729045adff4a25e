// The fewest coins that make a total, by always taking the largest that fits.
#include <bits/stdc++.h>
int main() {
    int count, total, used = 0;
    std::cin >> count >> total;
    std::vector<int> coins(count);
    for (int& coin : coins) std::cin >> coin;
    std::sort(coins.rbegin(), coins.rend());
    for (int coin : coins) used += total / coin, total %= coin;
    std::cout << used << "\n";
}
