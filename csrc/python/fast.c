/* studeval.evaluate, and the module that holds it. */
#include "python/fast.h"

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

#ifdef Py_GIL_DISABLED /* threads would race to fill shared ints, and contend for their counts */
static PyObject *pair_of(state *s, int high, int low) {
    (void)s;
    return Py_BuildValue("ii", high, low);
}
#else
static PyObject *borrow_int(state *s, int value) {
    return s->ints[value] ? s->ints[value] : (s->ints[value] = PyLong_FromLong(value));
}

static PyObject *pair_of(state *s, int high, int low) {
    PyObject *first = borrow_int(s, high), *second = borrow_int(s, low);
    return first && second ? PyTuple_Pack(2, first, second) : NULL;
}
#endif

static PyObject *evaluate(PyObject *module, PyObject *const *args, Py_ssize_t count,
                          PyObject *keywords) {
    state *s = PyModule_GetState(module);
    packed hand = {0, 0};
    if (!s->evaluate)
        return PyErr_Format(PyExc_RuntimeError, "import studeval before calling evaluate");
    int game = read_game(s, args, count, keywords);
    int is_read = game >= 0 && read_hand(s, args[0], &hand);
    int32_t both = is_read ? s->evaluate(hand.cards, hand.count, (studeval_game)game) : -1;
    if (both < 0)
        return call_general(s, args, count, keywords);
    return pair_of(s, both & 0xFFFF, both >> 16);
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
    PyObject *general;
    if (!PyArg_ParseTuple(args, "KO", &address, &general))
        return NULL;
    clear(module);
    if (!(s->keyword = PyUnicode_InternFromString("game")))
        return NULL;
    for (int game = 0; game < GAMES; game++)
        if (!(s->games[game] = PyUnicode_InternFromString(studeval_games[game].name)))
            return NULL;
    s->general = Py_NewRef(general);
    s->evaluate = (evaluator *)(uintptr_t)address;
    Py_RETURN_NONE;
}

static PyMethodDef methods[] = {
    {"evaluate", (PyCFunction)(void (*)(void))evaluate, METH_FASTCALL | METH_KEYWORDS,
     "evaluate(cards, game='stud8')\n--\n\n"
     "Scores five to seven cards as (high, low). Bigger wins, and 0 is no hand.\n\n"
     "`cards` is text, names or ints. `game` is \"stud8\" (high, and a low of eight\n"
     "or better), \"stud\" (high), \"razz\" (any low) or \"hilo-regular\" (high, and any low).\n"
     "Bad cards raise `CardError`.\n\n"
     ">>> evaluate(\"Ac 2d 3h 4s 6c Kd Kh\")\n"
     "(3871, 6174)\n"},
    {"bind", bind, METH_VARARGS, NULL},
    {"set_letters", set_letters, METH_VARARGS, NULL},
    {"plain_cards", plain_cards, METH_O, NULL},
    {"read_hands", read_hands, METH_VARARGS, NULL},
    {"read_lists", read_lists, METH_VARARGS, NULL},
    {"to_bytes", to_bytes, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef_Slot slots[] = {
#ifdef Py_GIL_DISABLED
    {Py_mod_gil, Py_MOD_GIL_NOT_USED},
#endif
    {0, NULL},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "studeval._fast", .m_size = sizeof(state),
    .m_methods = methods,  .m_traverse = traverse,     .m_clear = clear,
    .m_free = release,     .m_slots = slots,
};

PyMODINIT_FUNC PyInit__fast(void) { return PyModuleDef_Init(&definition); }
