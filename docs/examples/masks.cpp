class Solution {
public:
    int minimumXORSum(vector<int>& left, vector<int>& right) {
        const int n = left.size();
        vector<int> least(1 << n, INT_MAX);
        least[0] = 0;
        for (unsigned used = 0; used + 1 < least.size(); used++)
            for (int column = 0; column < n; column++)
                if (const unsigned more = used | 1 << column; more != used)
                    least[more] = min(least[more], least[used] + (left[popcount(used)] ^ right[column]));
        return least.back();
    }
};
