/* Reads hands from text, from lists of names or ints, and from rows of arrays. */
#include "python/fast.h"

enum { NO_CARD = UINT8_MAX, TEN = 8 };

/* Every reader adds to `hand`, and returns 0 if it cannot handle the input. */

STUDEVAL_INLINE int add_card(packed *hand, int64_t card) {
    if (card < -1 || card >= STUDEVAL_DECK || hand->count == STUDEVAL_MOST_CARDS)
        return 0;
    hand->cards |= (uint64_t)(uint8_t)card << 8 * hand->count++;
    return 1;
}

/* Returns the next character, or 0 at the end. Text is UTF-8 if `size` is 1, and else UTF-32. */
STUDEVAL_INLINE uint64_t next_character(const char **text, const char *end, Py_ssize_t size) {
    if (*text == end)
        return 0;
    const char *at = *text;
    const uint64_t first = read_unsigned(at, size);
    *text += size;
    if (size > 1 || first < 0x80)
        return first < CHARACTERS ? first : 0;
    if (first != 0xE2 || at[1] != '\x99') /* the suit symbols all start this way */
        return 0;
    *text += 2;
    const uint64_t symbol = 0x2640 | (at[2] & 0x3F);
    return symbol < CHARACTERS ? symbol : 0;
}

STUDEVAL_INLINE int read_text(const state *s, const char *text, const char *end, Py_ssize_t size,
                              packed *hand) {
    while (text < end) {
        const uint64_t first = next_character(&text, end, size);
        unsigned rank = s->meanings[first];
        if (rank == SEPARATOR)
            continue;
        if (first == '1' && next_character(&text, end, size) == '0')
            rank = RANK + TEN;
        const unsigned suit = s->meanings[next_character(&text, end, size)];
        if (!(rank & RANK) || !(suit & SUIT) || !add_card(hand, (rank - RANK) * 4 + suit - SUIT))
            return 0;
    }
    return 1;
}

STUDEVAL_INLINE int read_str(const state *s, PyObject *given, packed *hand) {
    Py_ssize_t length;
    const char *text = PyUnicode_AsUTF8AndSize(given, &length);
    return text && read_text(s, text, text + length, 1, hand);
}

/* Reads `count` items from the last axis of an array of ints or of text. */
static int read_items(const state *s, const Py_buffer *array, const char *item, Py_ssize_t count,
                      packed *hand) {
    const Py_ssize_t size = array->itemsize,
                     stride = count > 1 ? array->strides[array->ndim - 1] : 0;
    const char *kind = array->format;
    while (*kind >= '0' && *kind <= '9')
        kind++;
    const int is_text = *kind == 'w', is_signed = !is_text && strchr("lbqhi", *array->format);
    int is_read = is_text || is_signed || strchr("BLQHI", *array->format);
    for (; is_read && count--; item += stride) {
        if (is_text) {
            const char *end = item + size;
            while (end > item && !read_unsigned(end - 4, 4)) /* NumPy pads text with zeros */
                end -= 4;
            is_read = read_text(s, item, end, 4, hand);
        } else {
            const uint64_t card = read_unsigned(item, size);
            is_read = card < STUDEVAL_DECK
                          ? add_card(hand, (int64_t)card)
                          : is_signed && card == all_bits(size) && add_card(hand, -1);
        }
    }
    return is_read;
}

/* Reads a row of an array, or with `axes` of 0 one of NumPy's ints. It skips classes written in
 * Python, whose buffer may not be the whole value, as with a masked array. */
static int read_buffer(const state *s, PyObject *given, int axes, packed *hand) {
    Py_buffer row;
    if (PyType_GetFlags(Py_TYPE(given)) & Py_TPFLAGS_HEAPTYPE || !PyObject_CheckBuffer(given) ||
        PyObject_GetBuffer(given, &row, PyBUF_RECORDS_RO))
        return 0;
    const int is_read =
        row.ndim == axes && read_items(s, &row, row.buf, axes ? row.shape[0] : 1, hand);
    PyBuffer_Release(&row);
    return is_read;
}

/* Reads an item of a list that is not a plain int. It is apart, to keep the loop for ints short. */
STUDEVAL_APART int read_name(const state *s, PyObject *item, packed *hand) {
    Py_INCREF(item); /* without a GIL, a call that waits for a lock lets go of the list's */
    const int is_text = PyUnicode_CheckExact(item) || PyUnicode_Check(item);
    const int is_read = is_text ? read_str(s, item, hand) : read_buffer(s, item, 0, hand);
    Py_DECREF(item);
    return is_read;
}

STUDEVAL_INLINE int read_sequence(const state *s, PyObject *given, int is_list, packed *hand) {
    for (Py_ssize_t i = 0; i < Py_SIZE(given); i++) {
        PyObject *item = is_list ? PyList_GetItem(given, i) : PyTuple_GetItem(given, i);
        int overflow = 0;
        const int is_read = PyLong_CheckExact(item)
                                ? add_card(hand, PyLong_AsLongAndOverflow(item, &overflow))
                                : read_name(s, item, hand);
        if (!is_read || overflow)
            return 0;
    }
    return 1;
}

int read_hand(const state *s, PyObject *given, packed *hand) {
    int is_read;
    if (PyList_CheckExact(given)) {
        Py_BEGIN_CRITICAL_SECTION(given); /* its items are only borrowed */
        is_read = read_sequence(s, given, 1, hand);
        Py_END_CRITICAL_SECTION();
    } else if (PyTuple_CheckExact(given)) {
        is_read = read_sequence(s, given, 0, hand);
    } else if (PyUnicode_CheckExact(given) || PyUnicode_Check(given)) {
        packed own = *hand;
        is_read = read_str(s, given, &own);
        *hand = own;
    } else {
        is_read = read_buffer(s, given, 1, hand);
    }
    if (!is_read)
        PyErr_Clear();
    return is_read;
}

/* Writes seven bytes, padded with -1. Returns whether the cards are all different, and are all
 * there unless `may_have_gaps`. */
STUDEVAL_INLINE int unpack(packed hand, int may_have_gaps, uint8_t *cards) {
    const uint64_t padded = hand.cards | UINT64_MAX << 8 * hand.count;
    uint64_t sum = 0, seen = 0;
    for (size_t i = 0; i < STUDEVAL_MOST_CARDS; i++) {
        cards[i] = (uint8_t)(padded >> 8 * i);
        const uint64_t bit = (uint64_t)(cards[i] != NO_CARD) << cards[i] % 64;
        sum += bit, seen |= bit;
    }
    return sum == seen && (may_have_gaps || !(hand.cards & UINT64_C(0x8080808080808080)));
}

PyObject *plain_cards(PyObject *module, PyObject *given) {
    packed hand = {0, 0};
    uint8_t cards[STUDEVAL_MOST_CARDS];
    const int is_plain =
        read_hand(PyModule_GetState(module), given, &hand) && unpack(hand, 0, cards);
    return PyBytes_FromStringAndSize((const char *)cards, is_plain ? (Py_ssize_t)hand.count : 0);
}

typedef struct {
    PyObject *hands, *parse;
    Py_buffer text, live, out; /* `text` is of `hands`, if that is an array */
    int is_padded;
} many_hands;

/* Reads hand number `at` from the list or the array. */
STUDEVAL_INLINE int read_nth(const state *s, const many_hands *m, Py_ssize_t at, packed *hand) {
    if (m->text.obj) {
        const char *row = (const char *)m->text.buf + at * m->text.strides[0];
        return read_items(s, &m->text, row, m->text.shape[1], hand);
    }
    PyObject *given = PySequence_GetItem(m->hands, at);
    const int is_read = given && (given == Py_None || read_hand(s, given, hand));
    if (!given)
        PyErr_Clear(); /* `parse` will meet the same error */
    Py_XDECREF(given);
    return is_read;
}

/* Returns the size of the last hand that was read, or -1 if `parse` raised an error. */
static Py_ssize_t read_each(const state *s, const many_hands *m) {
    const char *live = m->live.buf;
    size_t size = 0;
    for (Py_ssize_t at = 0; at < m->out.len / STUDEVAL_MOST_CARDS; at++) {
        uint8_t *cards = (uint8_t *)m->out.buf + at * STUDEVAL_MOST_CARDS;
        packed hand = {0, 0};
        if (live && !live[at]) {
            memset(cards, NO_CARD, STUDEVAL_MOST_CARDS);
            continue;
        }
        const int is_read = read_nth(s, m, at, &hand) && unpack(hand, m->is_padded, cards);
        const int fits = m->is_padded || (size ? hand.count == size : hand.count >= 5);
        if (!is_read || !fits) {
            PyObject *parsed = PyObject_CallFunction(m->parse, "nn", at, (Py_ssize_t)size);
            if (!parsed)
                return -1;
            hand = (packed){0, 0};
            read_hand(s, parsed, &hand);
            unpack(hand, 1, cards);
            Py_DECREF(parsed);
        }
        size = hand.count;
    }
    return (Py_ssize_t)size;
}

PyObject *read_hands(PyObject *module, PyObject *args) {
    many_hands m = {.hands = NULL};
    if (!PyArg_ParseTuple(args, "Oz*pOw*", &m.hands, &m.live, &m.is_padded, &m.parse, &m.out))
        return NULL;
    const int has_failed =
        PyObject_CheckBuffer(m.hands) && PyObject_GetBuffer(m.hands, &m.text, PyBUF_RECORDS_RO);
    const Py_ssize_t size = has_failed ? -1 : read_each(PyModule_GetState(module), &m);
    PyBuffer_Release(&m.text);
    PyBuffer_Release(&m.live);
    PyBuffer_Release(&m.out);
    return size < 0 ? NULL : PyLong_FromSsize_t(size);
}

PyObject *set_letters(PyObject *module, PyObject *args) {
    state *s = PyModule_GetState(module);
    PyObject *letters;
    int rank, suit;
    if (!PyArg_ParseTuple(args, "Uii", &letters, &rank, &suit))
        return NULL;
    for (Py_ssize_t i = 0; i < PyUnicode_GetLength(letters); i++) {
        const Py_UCS4 letter = PyUnicode_ReadChar(letters, i);
        if (letter < CHARACTERS)
            s->meanings[letter] = (uint8_t)(rank >= 0   ? RANK + rank
                                            : suit >= 0 ? SUIT + suit
                                                        : SEPARATOR);
    }
    Py_RETURN_NONE;
}
