// Follows the user's text. cpp.py defines the MASKBENCH_ macros.
#undef main
#undef int
int main() {
    return maskbench_driver::serve<MASKBENCH_CLASS, MASKBENCH_PER_ITEM, MASKBENCH_TYPES>(
        [](auto& solution, auto&... args) { return MASKBENCH_CALL(args...); });
}
