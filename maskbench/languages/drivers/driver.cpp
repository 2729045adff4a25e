// Follows the user's text. cpp.py defines the MASKBENCH_ macros.
#undef main
#undef int
int main() {
    return maskbench_driver::serve<MASKBENCH_CLASS>(
        [](auto* maskbench_instance)
            -> decltype(maskbench_driver::parameters_of(maskbench_instance, MASKBENCH_ADDRESS)) { return {}; },
        [](auto& maskbench_instance, auto&... maskbench_args) { return MASKBENCH_CALL(maskbench_args...); });
}
