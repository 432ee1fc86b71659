"""Every speed target, as one measurement over another from the same run.

A measurement is seconds for a unit of work, from the best round, or kilobytes of peak memory.
"""

from typing import NamedTuple


class Target(NamedTuple):
    work: str
    numerator: str
    denominator: str
    least: float | None = None
    most: float | None = None

    def is_met(self, ratio: float) -> bool:
        return (self.least or 0) <= ratio <= (self.most or ratio)

    def __str__(self) -> str:
        return f">= {self.least:g}" if self.least else f"<= {self.most:g}" if self.most else ""


TARGETS = [
    Target("evaluate_many: time / floor loop", "batch[1]", "floor", most=1),
    Target("evaluate_many, portable kernel: time / floor loop", "batch_portable", "floor"),
    Target("evaluate_many: two threads, speed-up", "batch[1]", "batch[2]", least=1.7),
    Target("evaluate: speed / pkrbot", "pkrbot", "evaluate", least=1),
    Target("evaluate_many on int64: time / uint8", "batch_int64", "batch[1]", most=2.3),
    *(
        Target(f"evaluate on {form}: time / list", f"evaluate_on[{form}]", "evaluate", most=3)
        for form in ("uint8", "int64", "bytes", "text")
    ),
    *(
        Target(f"{name}: time / evaluate", f"call[{name}]", "call[evaluate]", most=most)
        for name, most in {
            "evaluate_many, 6 rows": 30,
            "evaluate_many, 1,000 rows": 65,
            "best_five": 22,
            "rank_board": 12,
            "parse_cards": 15,
            "settle, four pots": 300,
            "settle_many, one row": 100,
            "equity_many, one row": 200,
            "equity, from a view": 1100,
        }.items()
    ),
    *(
        Target(
            f"evaluate_many, {10**power:,} rows: time a hand / floor",
            f"rows_scored[{10**power}]",
            "floor",
        )
        for power in range(7)
    ),
    Target("best_five_many: time a hand / evaluate", "best_five_many", "call[evaluate]", most=1),
    Target("settle_many: time a row / evaluate", "settle_many", "call[evaluate]", most=5),
    Target("numba loop: speed / phevaluator", "numba_phevaluator", "numba", least=3),
    Target("running sum in C: time / floor loop", "running_sum", "floor", most=0.75),
    Target("import: time / numpy", "import[studeval]", "import[numpy]", most=0.5),
    Target("six-handed hands: speed / PokerKit", "hands_pokerkit", "hands[actions]", least=67),
    Target("the same with views: speed / PokerKit", "hands_pokerkit", "hands[views]", least=40),
    Target("copy: speed / PokerKit's deepcopy", "copy_pokerkit", "copy", least=100),
    Target("Table: memory for 100x the hands", "table memory, long", "table memory", most=1.1),
    *(
        Target(
            f"sampling, {seats} seats: speed / poker-equity",
            f"sample_peer[{seats}]",
            f"sample[{seats}]",
            least=25,
        )
        for seats in (2, 4, 7)
    ),
    Target("sampling v (LL)8h: speed / named", "sample[2]", "sample_range[(LL)8h]", least=0.5),
    Target("sampling v weights: speed / named", "sample[2]", "sample_range[weights]", least=0.5),
    Target("sampling: two threads, speed-up", "sample[2]", "sample_two_threads", least=1.7),
    *(
        target
        for seats in (2, 6)
        for target in (
            Target(
                f"equity_many, {seats} seats, to one error: speed / poker-equity",
                f"to_an_error_peer[{seats}]",
                f"to_an_error[{seats}]",
                least=50,
            ),
            Target(
                f"equity_many, {seats} seats: time a hand / evaluate_many",
                f"to_an_error[{seats}], a hand",
                "batch[1]",
                most=2.2,
            ),
        )
    ),
    Target("1,000 samples: speed / poker-equity", "small_peer", "small", least=8),
    Target("1,000 samples v a Range: time / named", "small_with_a_range", "small", most=3),
    *(
        Target(
            f"by_holding, {how}: time / without",
            f"holdings[{how}-True]",
            f"holdings[{how}-False]",
            most=2,
        )
        for how in ("sample", "exact")
    ),
    Target("exact third street: speed / 250k peer deals", "peer_third", "exact_third", least=3.5),
    Target("exact three-way fifth: time / 2M peer deals", "exact_fifth[1]", "peer_fifth", most=1),
    Target("exact: two threads, speed-up", "exact_fifth[1]", "exact_fifth[2]", least=1.7),
    Target("exact sixth street: speed / poker-equity", "peer_sixth", "exact_sixth", least=1),
    Target("Matchup.shares: time a holding / evaluate_many", "shares", "batch[1]", most=6),
    Target("Matchup.unblocked: the same", "unblocked", "batch[1]", most=2),
    Target("Matchup.shares: speed / dense float32 product", "dense_product", "shares"),
    *(
        Target(
            f"exact ranges, {kind}, street {street}: time / (xx)",
            f"two_ranges[{street}-{kind}]",
            f"two_ranges[{street}-any]",
            most=4,
        )
        for street in (5, 6)
        for kind in ("conditions", "weights")
    ),
    Target("solving seventh street to 0.05%: seconds", "solving[7-0.0005]", "one", most=1),
    Target("solving sixth street to 0.5%: seconds", "solving[6-0.005]", "one", most=60),
    Target("PHH replay: speed / PokerKit", "phh_pokerkit", "phh", least=5),
    Target("PokerStars: time a hand, 10x the file", "pokerstars[10]", "pokerstars[1]", most=1.1),
    Target("PokerStars: KB a hand, to know repeats", "stars memory, a hand", "one", most=0.25),
    Target("match: two processes, speed-up", "match[1]", "match[2]", least=1.7),
    *(
        Target(
            f"raise war in {where}: time a turn, 10x",
            f"raise_war[{where}-10]",
            f"raise_war[{where}-1]",
            most=1.2,
        )
        for where in ("match", "env", "batch")
    ),
    Target("HandBatch, 4,096 rows: actions / Hand", "hand_action", "rows[4096]", least=80),
    Target("HandBatch: time an action, 16x the rows", "rows[65536]", "rows[4096]", most=1.5),
    Target("HandBatch, observed: steps / environment", "env[stud]", "rows_observed", least=100),
    Target("whole hands in numba: speed / Hand", "hands[actions]", "hands_numba", least=120),
    Target("whole hands in C: speed / Hand", "hands[actions]", "hands_c", least=120),
    Target(
        "stacks of 3 big bets: time an action / deep", "short_stacks[3]", "rows[4096]", most=1.5
    ),
    Target("stacks of 15: time an action / deep", "short_stacks[15]", "rows[4096]", most=1.5),
    Target("no cap: time an action / capped", "no_cap", "rows[4096]", most=1.5),
    *(
        Target(
            f"{work.replace('_', ' ')}: time / 0.2.0",
            f"{work}, today",
            f"{work}, release",
            most=most,
        )
        for work, most in (
            ("batch_actions", 1.15),
            ("hands_in_numba", 1.15),
            ("hands_in_c", 1.15),
            ("match_of_functions", 1),
        )
    ),
    Target(
        "match of a policy: speed / functions",
        "against_tight[function]",
        "against_tight[policy]",
        least=30,
    ),
    Target("numba rollout: time / a fresh hand", "rollouts", "hands_numba", most=1.3),
    *(
        Target(
            f"numba equity, {seats} seats: time / equity_many",
            f"equity_in_a_search[{seats}-numba]",
            f"equity_in_a_search[{seats}-many]",
            most=1.3,
        )
        for seats in (2, 6)
    ),
    Target("HandBatch: KB a row, whole process", "batch memory, a row", "one", most=1),
    Target(
        "HandBatch: memory for 100x the actions", "batch memory, long", "batch memory", most=1.1
    ),
    Target("OpenSpiel: steps / its PokerKit", "openspiel[pokerkit]", "openspiel[ours]", least=10),
    Target("environment: steps / texas_holdem", "env[holdem]", "env[stud]", least=1),
]
