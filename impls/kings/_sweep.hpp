// One row of the sweep, cell by cell and depth first, for any payload that can be added.
// Included once per vector path, so it has no include guard. docs/kernels.md explains the idea.
//
// Rows of n cells are ranked in Fibonacci order: the rows[n - 1] that start with a gap, then the rows[n - 2]
// that start with a king. Every step is then an addition of contiguous runs.

template <class T, class Add>
struct Sweep {
    Add add;

    // out[s] = the sum of above[t] over the rows t that do not attack s. Uses rows[N] items of `spare`.
    template <int N>
    ALWAYS_INLINE void below(const T* above, T* out, T* spare) const {
        if constexpr (N <= 0) {
            out[0] = above[0];
        } else {
            below<N - 2>(above, out + rows(N - 1), spare);  // a king here: no king in the two cells above
            after_gap<N - 1>(above, above + rows(N - 1), out, spare, spare + rows(N - 2));
        }
    }

    // The same, just after a gap. `clear` had a gap above that cell too; `king` had a king there, and so holds
    // only rows that go on with a gap. Their sum goes to `merged`, which may be `clear`.
    template <int N>
    ALWAYS_INLINE void after_gap(const T* clear, const T* king, T* out, T* merged, T* spare) const {
        if constexpr (N <= 0) out[0] = add(clear[0], king[0]);
        else if constexpr (N <= in_registers) step<N>(clear, king, out, merged, spare);
        else step_apart<N>(clear, king, out, merged, spare);
    }

    template <int N>
    ALWAYS_INLINE void step(const T* clear, const T* king, T* out, T* merged, T* spare) const {
        below<N - 2>(clear, out + rows(N - 1), spare);
        for (size_t i = 0; i < rows(N - 1); i++) merged[i] = add(clear[i], king[i]);
        if constexpr (N == 1) out[0] = add(merged[0], clear[1]);
        else after_gap<N - 1>(merged, clear + rows(N - 1), out, merged, spare);
    }

    template <int N>
    __attribute__((noinline)) void step_apart(const T* clear, const T* king, T* out, T* merged, T* spare) const {
        if constexpr (N == in_registers + 1) {
            T local[2 * rows(N)];  // nothing else can point here, so the compiler may keep it in registers
            step<N>(clear, king, out, local, local + rows(N));
        } else {
            step<N>(clear, king, out, merged, spare);
        }
    }

    template <int N = largest_side>
    void operator()(int n, const T* above, T* out, T* spare) const {
        if (n == N) below<N>(above, out, spare);
        else if constexpr (N > 1) operator()<N - 1>(n, above, out, spare);
    }

    static constexpr int in_registers = 4;
};

typedef uint64_t Words __attribute__((vector_size(32)));
typedef uint32_t Residues __attribute__((vector_size(32)));

// One cache line of a profile's payload: eight neighbouring degrees of one limb.
struct Slice {
    Words halves[2];
};

struct AddSlices {
    ALWAYS_INLINE Slice operator()(const Slice& a, const Slice& b) const {
        return {{a.halves[0] + b.halves[0], a.halves[1] + b.halves[1]}};
    }
};

struct AddResidues {
    Residues prime;
    ALWAYS_INLINE Residues reduce(Residues sum) const {
        const Residues less = sum - prime;
        return less < sum ? less : sum;
    }
    ALWAYS_INLINE Residues operator()(Residues a, Residues b) const { return reduce(a + b); }
};

// Carries one slice of every mirror pair's payload down a row. `work` holds three slices per profile.
static void sweep_slice(int n, const std::vector<MirrorPair>& pairs, const uint64_t* from, size_t from_stride,
                        uint64_t* to, size_t to_stride, uint64_t* work) {
    Slice *above = reinterpret_cast<Slice*>(work), *out = above + rows(n);
    constexpr size_t ahead = 16;  // the strides are too long for the processor to foresee
    for (size_t i = 0; i < pairs.size(); i++) {
        if (i + ahead < pairs.size()) {
            __builtin_prefetch(from + (i + ahead) * from_stride);
            __builtin_prefetch(above + pairs[i + ahead].mirror, 1);
        }
        above[pairs[i].rank] = above[pairs[i].mirror] = *reinterpret_cast<const Slice*>(from + i * from_stride);
    }
    Sweep<Slice, AddSlices>{}(n, above, out, out + rows(n));
    for (size_t i = 0; i < pairs.size(); i++) {
        if (i + ahead < pairs.size()) __builtin_prefetch(to + (i + ahead) * to_stride, 1);
        *reinterpret_cast<Slice*>(to + i * to_stride) = out[pairs[i].rank];
    }
}

static void sweep_residues(int n, uint32_t prime, const Points* above, Points* out, Points* spare) {
    const Sweep<Residues, AddResidues> sweep{{Residues{} + prime}};
    sweep(n, reinterpret_cast<const Residues*>(above), reinterpret_cast<Residues*>(out), reinterpret_cast<Residues*>(spare));
}

// to[s] = from[s] * x^kings[s]. Shoup's method: a quotient worked out in advance replaces the division.
static void weigh_residues(size_t count, uint32_t prime, const uint8_t* kings, const Weight* weights,
                           const Points* from, Points* to) {
    const AddResidues field{Residues{} + prime};
    for (size_t s = 0; s < count; s++) {
        const Weight& weight = weights[kings[s]];
        Residues quotient;
        for (int lane = 0; lane < 8; lane++) quotient[lane] = uint64_t(from[s].at[lane]) * weight.scaled.at[lane] >> 32;
        const Residues product = *reinterpret_cast<const Residues*>(from + s) * *reinterpret_cast<const Residues*>(&weight.power);
        *reinterpret_cast<Residues*>(to + s) = field.reduce(product - quotient * prime);
    }
}
