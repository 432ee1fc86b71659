"""Prints, as C, the betting tables that check.c plays on."""

from studeval import BettingTable, Rules
from studeval.vector.observation import layout

TABLES = [
    BettingTable(Rules(), 2),
    BettingTable(Rules.preset("home", game="razz", odd_chip="position", rake_percent=5), 7),
    BettingTable(Rules.preset("wsop", game="stud", opener_tie="suit", free_fold=True), 8),
    BettingTable(Rules(10**12, 10**13, open_pair="holder", max_raises=10, rake_percent=10 / 3), 8),
]


def listed(values):
    return f"{{{', '.join(map(str, values))}}}"


print('#include "table/rows.h"')
for number, table in enumerate(TABLES):
    print(table.c_source(f"table_{number}"))
print(f"const size_t table_count = {len(TABLES)};")
print(
    f"const studeval_table *const tables[] = {listed(f'&table_{n}' for n in range(len(TABLES)))};"
)
print(f"const size_t most_moves[] = {listed(table._built.most_moves for table in TABLES)};")
layouts = (listed(layout(table.rules, table.seats)) for table in TABLES)
print(f"const studeval_observation layouts[] = {listed(layouts)};")
