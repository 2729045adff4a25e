// Vectors as wide as one path's registers. The usual operators act on every lane, and a scalar beside a vector is
// copied to every lane. Compiled for each path, so it has no include guard.

constexpr int vector_bytes = VECTOR_BYTES;

template <class T>
constexpr int lanes = vector_bytes / sizeof(T);

template <class T>
struct VectorOf {
    typedef T Type __attribute__((vector_size(vector_bytes)));
};

template <class T>
using Vector = typename VectorOf<T>::Type;

// Neither needs an aligned address.
template <class T>
ALWAYS_INLINE Vector<T> load(const T* from) {
    Vector<T> vector;
    std::memcpy(&vector, from, vector_bytes);
    return vector;
}

template <class T>
ALWAYS_INLINE void store(T* to, Vector<T> vector) {
    std::memcpy(to, &vector, vector_bytes);
}

template <class V>
ALWAYS_INLINE V smaller(V a, V b) {
    return a < b ? a : b;
}

template <class V>
ALWAYS_INLINE bool has_any_bit(V vector) {
    const auto words = Vector<uint64_t>(vector);
    uint64_t bits = 0;
    for (int lane = 0; lane < lanes<uint64_t>; lane++)
        bits |= words[lane];
    return bits != 0;
}

// a * b + c, rounded only once.
ALWAYS_INLINE Vector<double> fused_multiply_add(Vector<double> a, Vector<double> b, Vector<double> c) {
#if VECTOR_BYTES == 64
    return _mm512_fmadd_pd(a, b, c);
#elif VECTOR_BYTES == 32
    return _mm256_fmadd_pd(a, b, c);
#else
    return Vector<double>{std::fma(a[0], b[0], c[0]), std::fma(a[1], b[1], c[1])};
#endif
}
