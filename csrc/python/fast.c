/* studeval.evaluate. A call through cffi takes longer than this whole function, so a list or tuple
 * of plain ints is scored here. Anything else, bad input included, goes to the Python function
 * given to bind(), which converts it or says what is wrong. */
#include <Python.h>

#include "studeval.h"

enum { GAMES = 3, SCORES = 7463 };

typedef int32_t evaluator(uint64_t, size_t, studeval_game); /* studeval_evaluate_packed */

typedef struct {
    evaluator *evaluate; /* lives in the cffi module, so that there is one copy of the tables */
    PyObject *general, *games[GAMES], *keyword;
    PyObject *ints[SCORES]; /* made when first needed, to save two allocations a call */
} state;

static int read_game(const state *s, PyObject *const *args, Py_ssize_t count, PyObject *keywords) {
    Py_ssize_t named = keywords ? PyTuple_Size(keywords) : 0;
    if (count == 1 && !named)
        return STUDEVAL_STUD8;
    int given =
        named ? count == 1 && named == 1 && PyTuple_GetItem(keywords, 0) == s->keyword : count == 2;
    if (given && PyUnicode_CheckExact(args[1]))
        for (int game = 0; game < GAMES; game++)
            if (args[1] == s->games[game] || !PyUnicode_Compare(args[1], s->games[game]))
                return game;
    return -1;
}

/* Returns how many cards there are, or 0 if they are not for this function. */
static size_t read_cards(PyObject *hand, uint64_t *cards) {
    int is_list = PyList_CheckExact(hand);
    if ((!is_list && !PyTuple_CheckExact(hand)) || Py_SIZE(hand) > 7)
        return 0;
    Py_ssize_t count = Py_SIZE(hand);
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *item = is_list ? PyList_GetItem(hand, i) : PyTuple_GetItem(hand, i);
        int overflow;
        long card = PyLong_CheckExact(item) ? PyLong_AsLongAndOverflow(item, &overflow) : -1;
        if (card < 0 || card > UINT8_MAX)
            return 0;
        *cards |= (uint64_t)card << 8 * i;
    }
    return (size_t)count;
}

static PyObject *call_general(const state *s, PyObject *const *args, Py_ssize_t count,
                              PyObject *keywords) {
    PyObject *positional = PyTuple_New(count), *named = PyDict_New();
    int failed = !positional || !named;
    for (Py_ssize_t i = 0; !failed && i < count; i++)
        failed = PyTuple_SetItem(positional, i, Py_NewRef(args[i]));
    for (Py_ssize_t i = 0; !failed && keywords && i < PyTuple_Size(keywords); i++)
        failed = PyDict_SetItem(named, PyTuple_GetItem(keywords, i), args[count + i]);
    PyObject *result = failed ? NULL : PyObject_Call(s->general, positional, named);
    Py_XDECREF(positional);
    Py_XDECREF(named);
    return result;
}

static PyObject *borrow_int(state *s, int32_t value) {
    return s->ints[value] ? s->ints[value] : (s->ints[value] = PyLong_FromLong(value));
}

static PyObject *evaluate(PyObject *module, PyObject *const *args, Py_ssize_t count,
                          PyObject *keywords) {
    state *s = PyModule_GetState(module);
    uint64_t cards = 0;
    if (!s->evaluate)
        return PyErr_Format(PyExc_RuntimeError, "import studeval before calling evaluate");
    int game = read_game(s, args, count, keywords);
    size_t size = game < 0 ? 0 : read_cards(args[0], &cards);
    int32_t both = size ? s->evaluate(cards, size, (studeval_game)game) : -1;
    if (both < 0)
        return call_general(s, args, count, keywords);
    PyObject *high = borrow_int(s, both & 0xFFFF), *low = borrow_int(s, both >> 16);
    return high && low ? PyTuple_Pack(2, high, low) : NULL;
}

static int clear(PyObject *module) {
    state *s = PyModule_GetState(module);
    s->evaluate = NULL;
    Py_CLEAR(s->general);
    Py_CLEAR(s->keyword);
    for (int game = 0; game < GAMES; game++)
        Py_CLEAR(s->games[game]);
    for (int value = 0; value < SCORES; value++)
        Py_CLEAR(s->ints[value]);
    return 0;
}

static void release(void *module) { clear(module); }

static int traverse(PyObject *module, visitproc visit, void *arg) {
    Py_VISIT(((state *)PyModule_GetState(module))->general);
    return 0;
}

static PyObject *bind(PyObject *module, PyObject *args) {
    state *s = PyModule_GetState(module);
    unsigned long long address;
    PyObject *general, *games[GAMES];
    if (!PyArg_ParseTuple(args, "KO(UUU)", &address, &general, &games[0], &games[1], &games[2]))
        return NULL;
    clear(module);
    if (!(s->keyword = PyUnicode_InternFromString("game")))
        return NULL;
    for (int game = 0; game < GAMES; game++)
        s->games[game] = Py_NewRef(games[game]);
    s->general = Py_NewRef(general);
    s->evaluate = (evaluator *)(uintptr_t)address;
    Py_RETURN_NONE;
}

static PyMethodDef methods[] = {
    {"evaluate", (PyCFunction)(void (*)(void))evaluate, METH_FASTCALL | METH_KEYWORDS,
     "evaluate(cards, game='stud8')\n--\n\n"
     "Score five to seven cards as (high, low). Bigger wins, and 0 is no hand."},
    {"bind", bind, METH_VARARGS, "bind(address, general, games, /)\n--\n\nSet evaluate up."},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "studeval._fast", .m_size = sizeof(state),
    .m_methods = methods,  .m_traverse = traverse,     .m_clear = clear,
    .m_free = release,
};

PyMODINIT_FUNC PyInit__fast(void) { return PyModuleDef_Init(&definition); }
