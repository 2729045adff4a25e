# A NumPy array's memory. A typed memoryview would cost a microsecond a call, which is as much as a small job.
from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer


cdef inline int open_array(array, Py_buffer* view, int dimensions, int item_bytes) except -1:
    """Needs unsigned items. The caller ends with PyBuffer_Release."""
    PyObject_GetBuffer(array, view, PyBUF_C_CONTIGUOUS)
    if view.ndim != dimensions or view.itemsize != item_bytes:
        PyBuffer_Release(view)
        raise TypeError(f"expected an array of {dimensions} dimensions and {item_bytes} bytes an item")
    return 0
