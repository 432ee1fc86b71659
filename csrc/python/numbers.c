/* Reads integers in bulk: from nested lists, and from arrays of any type and strides. */
#include "python/fast.h"

/* Copies nested lists or tuples of plain ints, or of bools if `size` is 1. Returns the end of what
 * it wrote, or NULL if they hold anything else or do not have this shape. */
static char *copy_lists(PyObject *nest, const Py_ssize_t *shape, int axes, Py_ssize_t size,
                        char *out) {
    if (!axes && size == 1) {
        *out = nest == Py_True;
        return PyBool_Check(nest) ? out + 1 : NULL;
    }
    if (!axes) {
        int overflow = 1;
        const int64_t number =
            PyLong_CheckExact(nest) ? PyLong_AsLongLongAndOverflow(nest, &overflow) : 0;
        memcpy(out, &number, sizeof number);
        return overflow ? NULL : out + sizeof number;
    }
    if ((!PyList_CheckExact(nest) && !PyTuple_CheckExact(nest)) || PySequence_Size(nest) != *shape)
        return NULL;
    for (Py_ssize_t i = 0; out && i < *shape; i++) {
        PyObject *item = PySequence_GetItem(nest, i);
        out = item ? copy_lists(item, shape + 1, axes - 1, size, out) : NULL;
        Py_XDECREF(item);
    }
    return out;
}

PyObject *read_lists(PyObject *module, PyObject *args) {
    PyObject *nest, *array;
    Py_buffer out;
    (void)module;
    if (!PyArg_ParseTuple(args, "OO", &nest, &array) ||
        PyObject_GetBuffer(array, &out, PyBUF_CONTIG))
        return NULL;
    const int is_read = copy_lists(nest, out.shape, out.ndim, out.itemsize, out.buf) != NULL;
    PyBuffer_Release(&out);
    return PyErr_Occurred() ? NULL : PyBool_FromLong(is_read);
}

/* The card for each of a caller's numbers, as scoring/encoding.py lays it out. Bytes index a table
 * directly, which has 256 for a byte that is no card. Wider numbers go through a perfect hash,
 * whose slot is the top bits of a number's product with the multiplier. */
enum { SLOT_BITS = 10 };
typedef struct {
    uint16_t by_byte[UINT8_MAX + 1];
    uint64_t multiplier;
    struct {
        uint64_t number, card;
    } slots[1 << SLOT_BITS];
} decoder;

typedef struct {
    Py_ssize_t count, stride;
} axis;

typedef struct {
    const decoder *decoder; /* or NULL if the numbers are our own */
    Py_ssize_t size;
    uint8_t is_signed;
    axis axes[PyBUF_MAX_NDIM + 2]; /* the last axis first */
} numbers;

/* Each converter writes a byte for each number of a run, and returns 0 only if all are right. */

STUDEVAL_INLINE uint64_t decode(const decoder *table, const char *in, axis run, Py_ssize_t size,
                                uint8_t *restrict out) {
    const uint64_t multiplier = table->multiplier;
    uint64_t misses = 0;
    STUDEVAL_UNROLL
    for (Py_ssize_t i = 0; i < run.count; i++) {
        const uint64_t number = read_unsigned(in + i * run.stride, size);
        const size_t slot = (size_t)(number * multiplier >> (64 - SLOT_BITS));
        const uint64_t card = size == 1 ? table->by_byte[number] : table->slots[slot].card;
        misses |= size == 1 ? card : number ^ table->slots[slot].number;
        out[i] = (uint8_t)card;
    }
    return size == 1 ? misses / 256 : misses;
}

/* Keeps the low byte, which is right from -1 to 126. Adding 1 turns a -1 into a small number. The
 * sums have the numbers' own width, so that a vector holds as many as it can. */
#define NARROW(type)                                                                               \
    do {                                                                                           \
        type seen = 0;                                                                             \
        for (Py_ssize_t i = 0; i < run.count; i++) {                                               \
            const type number = (type)read_unsigned(in + i * run.stride, size);                    \
            seen |= (type)(number + is_signed);                                                    \
            out[i] = (uint8_t)number;                                                              \
        }                                                                                          \
        return size > 1 ? seen / 128 : 0;                                                          \
    } while (0)

STUDEVAL_INLINE uint64_t narrow(uint8_t is_signed, const char *in, axis run, Py_ssize_t size,
                                uint8_t *restrict out) {
    if (size == 1 && run.stride == 1)
        return memcpy(out, in, (size_t)run.count), 0;
    switch (size) {
    case 8: NARROW(uint64_t);
    case 4: NARROW(uint32_t);
    default: NARROW(uint16_t);
    }
}

/* Converts the last two axes. It goes in runs of a constant length, which compilers unroll or turn
 * into vector operations. A row's last run overlaps the one before it. */
STUDEVAL_INLINE uint64_t convert_runs(const numbers *n, const decoder *table, const char *in,
                                      axis run, Py_ssize_t size, uint8_t *restrict out) {
    enum { AHEAD = 4096 }; /* bytes to prefetch by */
    const Py_ssize_t last = n->axes[0].count - run.count;
    const axis rows = n->axes[1];
    const uint8_t is_signed = n->is_signed;
    uint64_t misses = 0;
    for (Py_ssize_t row = 0; row < rows.count; row++, out += last + run.count)
        for (Py_ssize_t at = 0;; at = at + run.count < last ? at + run.count : last) {
            const char *start = in + row * rows.stride + at * run.stride;
            studeval_prefetch((const void *)((uintptr_t)start + AHEAD), (size_t)(run.count * size));
            misses |= table ? decode(table, start, run, size, out + at)
                            : narrow(is_signed, start, run, size, out + at);
            if (at == last)
                break;
        }
    return misses;
}

STUDEVAL_INLINE uint64_t convert_rows(const numbers *n, const decoder *table, const char *in,
                                      Py_ssize_t size, uint8_t *out) {
    const axis row = n->axes[0];
    if (row.stride == size && row.count >= 32)
        return convert_runs(n, table, in, (axis){32, size}, size, out);
    if (row.stride == size && row.count >= 4)
        return convert_runs(n, table, in, (axis){4, size}, size, out);
    if (row.count >= STUDEVAL_MOST_CARDS)
        return convert_runs(n, table, in, (axis){STUDEVAL_MOST_CARDS, row.stride}, size, out);
    return convert_runs(n, table, in, (axis){1, row.stride}, size, out);
}

STUDEVAL_INLINE uint64_t convert_sized(const numbers *n, const char *in, Py_ssize_t size,
                                       uint8_t *out) {
    return n->decoder ? convert_rows(n, n->decoder, in, size, out)
                      : convert_rows(n, NULL, in, size, out);
}

/* Converts the part of the array that starts at `in`, and has `axes` axes and `total` numbers. */
static uint64_t convert(const numbers *n, const char *in, int axes, Py_ssize_t total,
                        uint8_t *out) {
    if (axes == 2)
        switch (n->size) { /* a constant size makes each read one instruction */
        case 1: return convert_sized(n, in, 1, out);
        case 2: return convert_sized(n, in, 2, out);
        case 4: return convert_sized(n, in, 4, out);
        default: return convert_sized(n, in, 8, out);
        }
    const axis outer = n->axes[axes - 1];
    const Py_ssize_t each = total / outer.count;
    uint64_t misses = 0;
    for (Py_ssize_t i = 0; i < outer.count; i++)
        misses |= convert(n, in + i * outer.stride, axes - 1, each, out + i * each);
    return misses;
}

/* Lists at least two axes, and joins those that follow on in memory. Returns how many there are. */
static int list_axes(const Py_buffer *array, axis *axes) {
    int last = 0;
    axes[0] = axes[1] = (axis){1, 0};
    for (int i = array->ndim - 1; i >= 0; i--) {
        const axis next = {array->shape[i], array->strides[i]};
        if (axes[last].count == 1)
            axes[last] = next;
        else if (next.count == 1 || next.stride == axes[last].count * axes[last].stride)
            axes[last].count *= next.count;
        else
            axes[++last] = next;
    }
    return last ? last + 1 : 2;
}

PyObject *to_bytes(PyObject *module, PyObject *args) {
    PyObject *given;
    Py_buffer array, table, out;
    int is_signed;
    uint64_t misses = 0;
    (void)module;
    if (!PyArg_ParseTuple(args, "Opz*w*", &given, &is_signed, &table, &out))
        return NULL;
    const int has_failed = PyObject_GetBuffer(given, &array, PyBUF_STRIDES);
    if (!has_failed) {
        numbers n = {table.buf, array.itemsize, (uint8_t)is_signed, {{0, 0}}};
        const int axes = list_axes(&array, n.axes);
        PyThreadState *thread = PyEval_SaveThread();
        misses = out.len ? convert(&n, array.buf, axes, out.len, out.buf) : 0;
        PyEval_RestoreThread(thread);
        PyBuffer_Release(&array);
    }
    PyBuffer_Release(&table);
    PyBuffer_Release(&out);
    return has_failed ? NULL : PyBool_FromLong(!misses);
}
