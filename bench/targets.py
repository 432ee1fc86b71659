"""Every speed target, as one measurement over another from the same run.

A measurement is seconds for a unit of work, from the best round.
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


def faster(work: str, ours: str, theirs: str, least: float) -> Target:
    return Target(work, theirs, ours, least=least)


TARGETS = [
    Target("evaluate_many: time / moving its bytes", "batch[1]", "limit"),
    faster("evaluate_many: speed / plain lookup", "batch[1]", "plain_lookup", 1.35),
    faster("evaluate_many, two threads: speed / plain lookup", "batch[2]", "plain_lookup", 2.2),
    faster("running sum in C: speed / plain lookup", "running_sum", "plain_lookup", 1.25),
    Target("own numbers to payouts: time / scoring", "whole_path", "six_seats[cards]", most=9),
    Target("settle_many: time / scoring", "settle_many", "six_seats[cards]", most=7),
    Target("settle_scores: time / scoring", "settle_scores", "six_seats[cards]", most=3.2),
    Target("a slice of decks: time / scoring", "six_seats[sliced]", "six_seats[cards]", most=1.5),
    faster("live hands: speed / gathering in NumPy", "live[ours]", "live[numpy]", 1.8),
    *(
        faster(
            f"decoding {kind}: speed / NumPy",
            f"decode[{kind}-ours]",
            f"decode[{kind}-numpy]",
            least,
        )
        for kind, least in [("bytes", 3), ("treys", 5), ("masks", 25)]
    ),
    *(
        faster(f"lists of {kind}: speed / a loop", f"lists[{kind}-many]", f"lists[{kind}-loop]", 1)
        for kind in ("ints", "names", "texts")
    ),
    faster("evaluate: speed / pkrbot", "evaluate", "pkrbot", 1),
    faster("numba loop: speed / phevaluator", "numba", "numba_phevaluator", 2.5),
    Target("a variable game: time / a constant", "numba_with_a_variable_game", "numba", most=2),
    Target("import: time / NumPy", "import[studeval]", "import[numpy]", most=0.5),
    faster("Hand: speed / PokerKit", "hands[actions]", "hands_pokerkit", 55),
    faster("Hand, with views: speed / PokerKit", "hands[views]", "hands_pokerkit", 40),
    faster("Hand.copy: speed / PokerKit", "copy", "copy_pokerkit", 100),
    faster("HandBatch: speed / PokerKit", "rows", "hands_pokerkit", 6000),
    faster("hands in numba: speed / PokerKit", "hands_numba", "hands_pokerkit", 8000),
    faster("hands in C: speed / PokerKit", "hands_c", "hands_pokerkit", 8000),
    faster("environment: speed / texas_holdem", "env[stud]", "env[holdem]", 1),
    faster("OpenSpiel: speed / its PokerKit", "openspiel[ours]", "openspiel[pokerkit]", 10),
    faster("PHH replay: speed / PokerKit", "phh", "phh_pokerkit", 6.5),
    Target("a site's text, two copies: time / one", "site[2]", "site[1]", most=2),
    Target("write_phh: time / its TOML alone", "write_phh", "write_toml", most=2.5),
    faster("equity, 2 seats: speed / poker-equity", "sample[2]", "sample_peer[2]", 30),
    faster("equity, 6 seats: speed / poker-equity", "sample[6]", "sample_peer[6]", 30),
    faster("equity, 1,000 samples: speed / poker-equity", "small", "small_peer", 6),
    faster("equity_many, 2 seats: speed / poker-equity", "to_an_error[2]", "sample_peer[2]", 60),
    faster("equity_many, 6 seats: speed / poker-equity", "to_an_error[6]", "sample_peer[6]", 60),
    Target(
        "equity_many: time a hand / plain lookup", "to_an_error[6], a hand", "plain_lookup", most=2
    ),
    faster("exact third street: speed / 250,000 peer deals", "exact_third", "peer_third", 3),
    faster("exact sixth street: speed / poker-equity", "exact_sixth", "peer_sixth", 5),
    faster("Matchup.shares: speed / matrix product", "shares", "dense_product", 50),
    faster(
        "match: speed of a policy / function",
        "against_tight[policy]",
        "against_tight[function]",
        30,
    ),
    *(
        faster(
            f"adjust_luck, {seats} seats: speed to an error / plain",
            f"match_to_an_error[{seats}-True]",
            f"match_to_an_error[{seats}-False]",
            1,
        )
        for seats in (2, 6)
    ),
    Target("views, tight_policy and act: hands a second", "one", "tight_loop", least=200_000),
    faster("solid: speed as a policy / as a bot", "against_solid[policy]", "against_solid[bot]", 4),
    Target("solid, heads-up: hands a second", "one", "solid", least=30_000),
    Target("a belief and its equity, fifth street: seconds", "belief[5]", "one", most=0.005),
    Target("a belief and its equity, seventh street: seconds", "belief[7]", "one", most=0.03),
]
