// Compiles one file for every vector path, into the namespaces portable, avx2 and avx512. So one build suits every
// processor, and no kernel has a copy for each width. Include kernel.hpp first, and then:
//
//     #define VECTOR_CODE "_inner_loops.hpp"
//     #include "maskbench/contract/native/each_path.hpp"
//     ...
//     ON_PATH(runtime, inner_loop)(arguments);

// clang-format off
#define VECTOR_BYTES 16
namespace portable {
using namespace ::native::portable;
#include VECTOR_CODE
}
#undef VECTOR_BYTES

#if defined(__x86_64__)
BEGIN_TARGET("avx2,fma,bmi,bmi2,popcnt")
#define VECTOR_BYTES 32
namespace avx2 {
using namespace ::native::avx2;
#include VECTOR_CODE
}
#undef VECTOR_BYTES
END_TARGET

BEGIN_TARGET("avx2,fma,bmi,bmi2,popcnt,avx512f,avx512bw,avx512dq,avx512vl")
#define VECTOR_BYTES 64
namespace avx512 {
using namespace ::native::avx512;
#include VECTOR_CODE
}
#undef VECTOR_BYTES
END_TARGET
#else
namespace avx2 = portable;
namespace avx512 = portable;
#endif

#undef VECTOR_CODE
