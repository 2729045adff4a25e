# Gives a kernel the thread setting, the vector path and Python's Ctrl-C.
from libcpp cimport bool as cbool


cdef extern from "maskbench/contract/native/runtime.hpp" nogil:
    """
    static bool signal_raised() {
        PyGILState_STATE state = PyGILState_Ensure();
        const bool raised = PyErr_CheckSignals() != 0;
        PyGILState_Release(state);
        return raised;
    }
    static native::Runtime make_runtime(int threads, bool portable, bool main_thread) {
        return {threads, !portable && native::has_avx2(), main_thread ? signal_raised : nullptr};
    }
    """
    cdef cppclass Runtime "native::Runtime":
        int threads
        cbool avx2

    Runtime make_runtime(int threads, cbool portable, cbool main_thread)
