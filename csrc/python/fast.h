/* The module studeval._fast, which reads Python's own objects. A call through cffi can do neither
 * that nor take a strided array, and takes longer than scoring a hand.
 *
 * It reads only the common forms. Anything else, bad input included, is left to Python, which
 * converts it or says what is wrong. */
#ifndef STUDEVAL_FAST_H
#define STUDEVAL_FAST_H

#include <Python.h>
#include <string.h>

#include "compiler.h"
#include "studeval.h"

#ifndef Py_GIL_DISABLED /* the GIL is then the lock */
#undef Py_BEGIN_CRITICAL_SECTION
#undef Py_END_CRITICAL_SECTION
#define Py_BEGIN_CRITICAL_SECTION(object) {
#define Py_END_CRITICAL_SECTION() }
#endif

enum { GAMES = STUDEVAL_GAME_COUNT, SCORES = STUDEVAL_BEST_HIGH + 1 };

/* What a character of card text means: a kind, plus the rank or the suit. */
enum { RANK = 16, SUIT = 32, SEPARATOR = 64, CHARACTERS = 0x2668 /* up to the suit symbols */ };

typedef int32_t evaluator(uint64_t, size_t, studeval_game); /* studeval_evaluate_packed */

typedef struct {
    evaluator *evaluate; /* lives in the cffi module, so that there is one copy of the tables */
    PyObject *general, *games[GAMES], *keyword;
    uint8_t meanings[CHARACTERS];
    PyObject *ints[SCORES]; /* made when first needed, to save two allocations a call */
} state;

/* Up to seven cards, a byte each from the lowest, with 255 for a -1. They may be repeated. */
typedef struct {
    uint64_t cards;
    size_t count;
} packed;

/* Reads an integer of an array as unsigned. It need not be aligned. */
STUDEVAL_INLINE uint64_t read_unsigned(const char *item, Py_ssize_t size) {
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

/* Returns an integer's bits for this many bytes, all set. */
STUDEVAL_INLINE uint64_t all_bits(Py_ssize_t size) { return UINT64_MAX >> (64 - 8 * size); }

/* Adds the cards of a hand to `hand`, and returns whether it could read them. In hands.c. */
int read_hand(const state *s, PyObject *given, packed *hand);

/* The module's functions, which _fast.pyi describes. In hands.c and numbers.c. */
PyObject *set_letters(PyObject *module, PyObject *args);
PyObject *plain_cards(PyObject *module, PyObject *given);
PyObject *read_hands(PyObject *module, PyObject *args);
PyObject *read_lists(PyObject *module, PyObject *args);
PyObject *to_bytes(PyObject *module, PyObject *args);

#endif
