/* What the counting build puts at the top of each function, in C and in C++. probe.cpp keeps the counts. */
#ifdef __cplusplus
extern "C" {
#endif
typedef unsigned long long maskbench_state;
int maskbench_enter(int function, maskbench_state state);
void maskbench_leave(int* function);
maskbench_state maskbench_mix(maskbench_state state, maskbench_state value);
#ifdef __cplusplus
}
#endif
typedef int maskbench_function; /* which a file's "#define int" cannot reach */
#define MASKBENCH_VISIT(function, state) \
    maskbench_function maskbench_visit __attribute__((cleanup(maskbench_leave))) = maskbench_enter(function, state);
