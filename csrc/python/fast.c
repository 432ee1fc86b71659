/* Reads the common forms of a few cards: plain ints, a row of an array, and plainly written text.
 * Anything else, bad input included, is left to Python, which converts it or says what is wrong.
 *
 * studeval.evaluate is here too, because a call through cffi takes longer than all of it. */
#include <Python.h>
#include <string.h>

#include "studeval.h"

#ifndef Py_GIL_DISABLED /* the GIL is then the lock */
#undef Py_BEGIN_CRITICAL_SECTION
#undef Py_END_CRITICAL_SECTION
#define Py_BEGIN_CRITICAL_SECTION(object) {
#define Py_END_CRITICAL_SECTION() }
#endif

enum { GAMES = STUDEVAL_GAME_COUNT, SCORES = STUDEVAL_BEST_HIGH + 1 };

typedef int32_t evaluator(uint64_t, size_t, studeval_game); /* studeval_evaluate_packed */

typedef struct {
    evaluator *evaluate; /* lives in the cffi module, so that there is one copy of the tables */
    PyObject *general, *games[GAMES], *keyword;
    uint8_t ranks[UINT8_MAX + 1], suits[UINT8_MAX + 1]; /* by letter: 1 more than it stands for */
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

/* Each reader packs the cards and returns their count, or 0 if it cannot handle the input. */

static size_t read_ints(PyObject *hand, int is_list, uint64_t *cards) {
    Py_ssize_t count = Py_SIZE(hand);
    if (count > STUDEVAL_MOST_CARDS)
        return 0;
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

/* Names such as "As", with or without spaces between them. */
static size_t read_text(const state *s, PyObject *hand, uint64_t *cards) {
    Py_ssize_t length;
    size_t count = 0;
    const uint8_t *text = (const uint8_t *)PyUnicode_AsUTF8AndSize(hand, &length);
    for (Py_ssize_t at = 0; text && at < length; at++) {
        if (text[at] == ' ')
            continue;
        unsigned rank = s->ranks[text[at]], suit = s->suits[text[++at]]; /* it ends with a 0 */
        if (!rank || !suit || count == STUDEVAL_MOST_CARDS)
            return 0;
        *cards |= (uint64_t)((rank - 1) * 4 + suit - 1) << 8 * count++;
    }
    return count;
}

/* Reads as unsigned, so that a negative number is out of range too. */
static uint64_t read_item(const char *item, Py_ssize_t size) {
    uint16_t two;
    uint32_t four;
    uint64_t eight;
    switch (size) {
    case 1: return (uint8_t)*item;
    case 2: return memcpy(&two, item, 2), two;
    case 4: return memcpy(&four, item, 4), four;
    default: return memcpy(&eight, item, 8), eight;
    }
}

/* Skips classes written in Python, whose buffer may not be the whole value, as with a masked
 * array. */
static size_t read_buffer(PyObject *hand, uint64_t *cards) {
    Py_buffer row;
    uint64_t seen = 0;
    if (PyType_GetFlags(Py_TYPE(hand)) & Py_TPFLAGS_HEAPTYPE || !PyObject_CheckBuffer(hand) ||
        PyObject_GetBuffer(hand, &row, PyBUF_RECORDS_RO))
        return 0;
    int is_row = row.ndim == 1 && row.shape[0] <= STUDEVAL_MOST_CARDS;
    Py_ssize_t count = is_row && strchr("lBbqhiLQHI", row.format[0]) ? row.shape[0] : 0;
    for (Py_ssize_t i = 0; i < count; i++) {
        uint64_t card = read_item((const char *)row.buf + i * row.strides[0], row.itemsize);
        *cards |= card << 8 * i;
        seen |= card;
    }
    PyBuffer_Release(&row);
    return seen > UINT8_MAX ? 0 : (size_t)count;
}

static size_t read_cards(const state *s, PyObject *hand, uint64_t *cards) {
    size_t count;
    if (PyList_CheckExact(hand)) {
        Py_BEGIN_CRITICAL_SECTION(hand); /* its items are only borrowed */
        count = read_ints(hand, 1, cards);
        Py_END_CRITICAL_SECTION();
        return count;
    }
    if (PyTuple_CheckExact(hand))
        return read_ints(hand, 0, cards);
    count = PyUnicode_CheckExact(hand) ? read_text(s, hand, cards) : read_buffer(hand, cards);
    if (!count)
        PyErr_Clear();
    return count;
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
    uint64_t cards = 0;
    if (!s->evaluate)
        return PyErr_Format(PyExc_RuntimeError, "import studeval before calling evaluate");
    int game = read_game(s, args, count, keywords);
    size_t size = game < 0 ? 0 : read_cards(s, args[0], &cards);
    int32_t both = size ? s->evaluate(cards, size, (studeval_game)game) : -1;
    if (both < 0)
        return call_general(s, args, count, keywords);
    return pair_of(s, both & 0xFFFF, both >> 16);
}

static PyObject *plain_cards(PyObject *module, PyObject *hand) {
    uint64_t packed = 0, seen = 0;
    uint8_t cards[STUDEVAL_MOST_CARDS];
    size_t count = read_cards(PyModule_GetState(module), hand, &packed);
    for (size_t i = 0; i < count; i++) {
        cards[i] = (uint8_t)(packed >> 8 * i);
        if (cards[i] >= STUDEVAL_DECK || seen >> cards[i] & 1)
            count = 0;
        seen |= UINT64_C(1) << cards[i] % 64;
    }
    return PyBytes_FromStringAndSize((const char *)cards, (Py_ssize_t)count);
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

static PyObject *set_letters(PyObject *module, PyObject *args) {
    state *s = PyModule_GetState(module);
    const char *ranks, *suits;
    if (!PyArg_ParseTuple(args, "ss", &ranks, &suits))
        return NULL;
    for (uint8_t rank = 0; ranks[rank]; rank++)
        s->ranks[(uint8_t)ranks[rank]] = rank + 1;
    for (uint8_t suit = 0; suits[suit]; suit++)
        s->suits[(uint8_t)suits[suit]] = suit + 1;
    Py_RETURN_NONE;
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
     "`cards` is text, or ints from `parse_cards`. `game` is \"stud8\" (high, and a low of eight\n"
     "or better), \"stud\" (high), \"razz\" (any low) or \"hilo-regular\" (high, and any low).\n"
     "Bad cards raise `CardError`.\n\n"
     ">>> evaluate(\"Ac 2d 3h 4s 6c Kd Kh\")\n"
     "(3871, 6174)\n"},
    {"plain_cards", plain_cards, METH_O,
     "Returns up to seven different cards as bytes, or else b''."},
    {"set_letters", set_letters, METH_VARARGS, "Takes the letters of the ranks and of the suits."},
    {"bind", bind, METH_VARARGS, "Gives evaluate its C function and its fallback."},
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
