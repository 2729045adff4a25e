// Moves the counts of every profile down one row, cell by cell and depth first, for any value that can be added.
// In Fibonacci order, each step adds contiguous runs. Compiled for each path, so it has no include guard.

template <class T, class Add>
struct Sweep {
    static constexpr int cells_in_registers = 4;
    Add add;

    // out[s] = the sum of above[t] over the profiles t of N cells that do not attack s.
    // Needs profiles(N) items in each array, and no overlap between them.
    template <int N>
    ALWAYS_INLINE void below(const T* above, T* out, T* spare) const {
        if constexpr (N <= 0) {
            out[0] = above[0];
        } else {
            below<N - 2>(above, out + profiles(N - 1), spare);  // a king here: no king in the two cells above
            after_gap<N - 1>(above, above + profiles(N - 1), out, spare, spare + profiles(N - 2));
        }
    }

    // The same, just after a gap. `clear` had a gap above that cell too; `king` had a king there, and so holds
    // only profiles that go on with a gap. Their sum goes to `merged`, which may be `clear`.
    template <int N>
    ALWAYS_INLINE void after_gap(const T* clear, const T* king, T* out, T* merged, T* spare) const {
        if constexpr (N <= 0)
            out[0] = add(clear[0], king[0]);
        else if constexpr (N <= cells_in_registers)
            step<N>(clear, king, out, merged, spare);
        else
            step_out_of_line<N>(clear, king, out, merged, spare);
    }

    // Decides the next cell: first a king, which nothing above may attack, and then a gap.
    template <int N>
    ALWAYS_INLINE void step(const T* clear, const T* king, T* out, T* merged, T* spare) const {
        below<N - 2>(clear, out + profiles(N - 1), spare);
        for (size_t i = 0; i < profiles(N - 1); i++)
            merged[i] = add(clear[i], king[i]);
        if constexpr (N == 1)
            out[0] = add(merged[0], clear[1]);
        else
            after_gap<N - 1>(merged, clear + profiles(N - 1), out, merged, spare);
    }

    // Inlining every level would make the code as long as the arrays.
    template <int N>
    __attribute__((noinline)) void step_out_of_line(const T* clear, const T* king, T* out, T* merged, T* spare) const {
        if constexpr (N == cells_in_registers + 1) {
            T local[2 * profiles(N)];  // nothing else can point here, so the compiler may keep it in registers
            step<N>(clear, king, out, local, local + profiles(N));
        } else {
            step<N>(clear, king, out, merged, spare);
        }
    }

    // `below`, for a number of cells that is known only at run time. Needs 1 <= n <= N.
    template <int N = largest_side>
    void run(int n, const T* above, T* out, T* spare) const {
        if (n == N)
            below<N>(above, out, spare);
        else if constexpr (N > 1)
            run<N - 1>(n, above, out, spare);
    }
};

// One cache line of a profile's polynomial: neighbouring degrees of one limb.
struct Slice {
    static constexpr int count = native::cache_line / vector_bytes;
    Vector<uint64_t> vectors[count];
};

struct AddSlices {
    ALWAYS_INLINE Slice operator()(const Slice& a, const Slice& b) const {
        Slice sum;
        for (int i = 0; i < Slice::count; i++)
            sum.vectors[i] = a.vectors[i] + b.vectors[i];
        return sum;
    }
};

// Sweeps one slice of every mirror pair's polynomial. The strides are in words, and `work` has room for a sweep.
static void sweep_slice(int n, const std::vector<MirrorPair>& pairs, const uint64_t* from, size_t from_stride,
                        uint64_t* to, size_t to_stride, uint64_t* work) {
    constexpr size_t ahead = 16;  // the strides are too long for the processor to foresee
    constexpr int for_writing = 1;
    Slice* above = reinterpret_cast<Slice*>(work);
    Slice* out = above + profiles(n);
    for (size_t i = 0; i < pairs.size(); i++) {
        if (i + ahead < pairs.size()) {
            __builtin_prefetch(from + (i + ahead) * from_stride);
            __builtin_prefetch(above + pairs[i + ahead].mirror, for_writing);
        }
        const Slice slice = *reinterpret_cast<const Slice*>(from + i * from_stride);
        above[pairs[i].rank] = slice;
        above[pairs[i].mirror] = slice;
    }
    Sweep<Slice, AddSlices>{}.run(n, above, out, out + profiles(n));
    for (size_t i = 0; i < pairs.size(); i++) {
        if (i + ahead < pairs.size())
            __builtin_prefetch(to + (i + ahead) * to_stride, for_writing);
        *reinterpret_cast<Slice*>(to + i * to_stride) = out[pairs[i].rank];
    }
}

typedef uint32_t Residues __attribute__((vector_size(sizeof(Points))));

// Needs a prime below 2^31, so that a sum of two residues does not wrap.
struct AddResidues {
    Residues prime;

    // Needs sum < 2 * prime. If it is reduced already, the subtraction wraps round to something larger.
    ALWAYS_INLINE Residues reduce(Residues sum) const {
        return smaller(sum - prime, sum);
    }
    ALWAYS_INLINE Residues operator()(Residues a, Residues b) const {
        return reduce(a + b);
    }
};

static void sweep_residues(int n, uint32_t prime, const Points* above, Points* out, Points* spare) {
    const Sweep<Residues, AddResidues> sweep{{Residues{} + prime}};
    sweep.run(n, reinterpret_cast<const Residues*>(above), reinterpret_cast<Residues*>(out),
              reinterpret_cast<Residues*>(spare));
}

// to[s] = from[s] * x^kings[s]. Shoup's method: a quotient worked out in advance replaces the division, and is at
// most 1 too small.
static void weigh_residues(size_t count, uint32_t prime, const uint8_t* kings, const Weight* weights,
                           const Points* from, Points* to) {
    const AddResidues field{Residues{} + prime};
    for (size_t s = 0; s < count; s++) {
        const Weight& weight = weights[kings[s]];
        Residues quotient;
        for (int lane = 0; lane < points_in_piece; lane++)
            quotient[lane] = uint64_t(from[s].at[lane]) * weight.scaled.at[lane] >> 32;
        const Residues product =
            *reinterpret_cast<const Residues*>(from + s) * *reinterpret_cast<const Residues*>(&weight.power);
        *reinterpret_cast<Residues*>(to + s) = field.reduce(product - quotient * prime);
    }
}
