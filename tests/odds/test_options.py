"""Every option of `equity` drawn together, against a count of every deal."""

import random
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import combinations, permutations, product
from math import isnan, prod

import pytest

from studeval import Range, Rules, equity, evaluate, format_cards, parse_cards
from studeval.odds.options import BUDGET_STEPS
from studeval.odds.sampling import Sample
from support import GAMES, reference


def random_question(rng):
    """Few enough cards are left for every deal to be listed. Each range comes with its holdings."""
    seats, written = rng.choice([(2, 5), (2, 6), (3, 6), (3, 6), (3, 7), (4, 7)])
    deck = sorted(range(52), key=lambda card: rng.random() + 0.6 * (28 <= card < 48))
    boards = [[deck.pop(0) for _ in range(written - 2)] for _ in range(seats)]
    community = deck.pop(0) if written == 6 and rng.random() < 0.15 else None
    kinds = [rng.choice(["named", "weighted", "any"]) for _ in range(seats)]
    kinds = [kind if at < 2 or kind != "any" else "named" for at, kind in enumerate(kinds)]
    holes = [[deck.pop(0), deck.pop(0)] if kind == "named" else None for kind in kinds]
    to_come = {5: 4, 6: rng.choice([1, seats, seats + 1]), 7: 2}[written]
    stock = [deck.pop(0) for _ in range(2 * holes.count(None) + to_come)]
    texts, ranges = [], []
    for kind, hole, board in zip(kinds, holes, boards, strict=True):
        if kind == "any":
            texts.append(f"(xx){format_cards(board)}")
            ranges.append({(*sorted(pair)[::-1], *board): 1 for pair in combinations(stock, 2)})
            continue
        pairs = [hole] if hole else rng.sample([*combinations(stock, 2)], 3)
        ranges.append({(*sorted(pair)[::-1], *board): rng.choice([1, 0.2, 3]) for pair in pairs})
        text = ", ".join(f"{format_cards(cards)}@{weight}" for cards, weight in ranges[-1].items())
        texts.append(rng.choice([str, Range])(text))
    rake = rng.choice([{}, {"rake_percent": 50, "rake_cap": 3}])
    options = {
        "dead": deck,
        "rules": Rules(game=rng.choice(GAMES), burns=rng.random() < 0.2, **rake),
        "community": community,
        "by_holding": rng.random() < 0.6,
        "by_next_card": written < 7 and community is None and rng.random() < 0.5,
    }
    if rng.random() < 0.8:
        options["put_in"] = [rng.choice([0, 40, 100, 100, 130]) for _ in range(seats)]
        options["folded"] = rng.choice([None, [10], [60, 200]])
        options["dead_chips"] = rng.choice([0, 6])
    return texts, ranges, stock, options


def every_deal(ranges, stock, rules, community):
    """Each deal's weight, holdings, next cards and scores."""
    for holdings in product(*ranges):
        held = [card for cards in holdings for card in cards]
        if len(set(held)) < len(held):
            continue
        left, seats = [card for card in stock if card not in held], len(ranges)
        to_come = 7 - len(holdings[0])
        if community is not None:
            endings = [[(community,)] * seats]
        elif to_come and len(left) < seats * to_come + 2 * rules.burns:
            own = to_come - 1
            orders = permutations(left, seats * own + 1)
            endings = [[(*o[s * own : (s + 1) * own], o[-1]) for s in range(seats)] for o in orders]
        else:
            orders = permutations(left, seats * to_come)
            endings = [[order[seat::seats] for seat in range(seats)] for order in orders]
        weight = prod(each[cards] for each, cards in zip(ranges, holdings, strict=True))
        for ending in endings:
            hands = map(tuple.__add__, holdings, ending)
            yield weight, holdings, ending, tuple(evaluate(cards, rules.game) for cards in hands)


def chips_taken(scores, rules, put_in, folded, dead_chips):
    """Gives out one layer of chips at a time, in fractions."""
    totals, seats = [*put_in, *(folded or ())], range(len(scores))
    matched = sorted(totals)[-2]
    taken = [Fraction(max(total - matched, 0)) for total in put_in]
    levels = sorted({min(total, matched) for total in put_in})
    below = raked = 0
    for level in levels:
        top = matched if level == levels[-1] else level
        so_far = dead_chips + sum(min(total, top) for total in totals)
        rake = min(so_far * rules.rake_percent // 100, rules.rake_cap or 0) - raked
        rivals = [seat for seat in seats if put_in[seat] >= level]
        for seat, halves in zip(rivals, reference.halves([scores[s] for s in rivals]), strict=True):
            taken[seat] += (so_far - below - rake) * sum(halves)
        below, raked = so_far, raked + rake
    return taken


def expected_figures(ranges, stock, options):
    """By seat, each figure's (weighted sum, weight)."""
    sums, weights = defaultdict(Counter), defaultdict(Counter)
    shares, chips = {}, {}
    money = [options.get(name) for name in ("rules", "put_in", "folded", "dead_chips")]
    for weight, holdings, ending, scores in every_deal(
        ranges, stock, money[0], options["community"]
    ):
        if scores not in shares:
            shares[scores] = [float(sum(halves)) for halves in reference.halves(scores)]
            chips[scores] = money[1] and [*map(float, chips_taken(scores, *money))]
        for seat, share in enumerate(shares[scores]):
            figures = {"equity": share, "scoop": share == 1}
            figures |= {"chips": chips[scores][seat]} if money[1] else {}
            figures |= {holdings[seat]: share} if options["by_holding"] else {}
            figures |= {ending[seat][0]: share} if options["by_next_card"] else {}
            for name, value in figures.items():
                sums[seat][name] += weight * value
                weights[seat][name] += weight
    return sums, weights


@pytest.mark.parametrize("seed", range(6))
def test_any_options_together_give_what_counting_every_deal_does(seed):
    rng, met = random.Random(seed), Counter()
    for _ in range(30):
        texts, ranges, stock, options = random_question(rng)
        sums, weights = expected_figures(ranges, stock, options)
        if not sums:
            continue
        with ThreadPoolExecutor(2) as pool:
            where = rng.choice([{}, {"threads": 2}, {"executor": pool}])
            how = rng.choice([{}, {"method": "exact"}, {"method": "sample", "samples": 100_000}])
            result = equity(texts, seed=seed, **options, **where, **how)
        assert result.exact == (how.get("method") != "sample")
        for seat, player in enumerate(result.players):
            found = {"equity": player.equity, "scoop": player.scoop}
            errors = {"equity": player.std_error, "scoop": 0 if result.exact else 0.0016}
            if player.chips is not None:
                found["chips"], errors["chips"] = player.chips, player.chips_error
            found |= {**(player.by_holding or {}), **(player.by_next_card or {})}
            errors |= {**(player.holding_errors or {}), **(player.next_card_errors or {})}
            assert found.keys() == sums[seat].keys()
            for name, value in found.items():
                truth = sums[seat][name] / weights[seat][name]
                assert abs(value - truth) <= 5 * errors[name] + 1e-9, (texts, options, name)
            for cards, chance in (player.holding_chances or {}).items():
                truth = weights[seat][cards] / weights[seat]["equity"]
                assert chance == pytest.approx(truth, abs=1e-9 if result.exact else 0.008)
        has_side_pot = len({*options.get("put_in", ())}) > 1 and len(texts) > 2
        met.update(side_pots=has_side_pot and options["by_holding"], community=result.community)
    assert min(met.values()) > 0


def test_a_short_stack_s_holdings_take_no_part_in_the_side_pot():
    hands = ["(xx)3d7cJs9h2d", "4c5c6h8d8hTdJh", "KhKdKc9c9d2cQs"]
    assert equity(hands, put_in=[40, 100, 100], by_holding=True).players[1].chips == 0


@pytest.mark.slow
def test_a_default_call_has_one_budget_for_all_its_pots(monkeypatch):
    steps, real = [], Sample.run

    def spy(sample, options):
        steps.append(sample.deals * sample.steps_per_deal)
        sample.deals = min(sample.deals, 4096) if options.key != b"pilot" else sample.deals
        return real(sample, options)

    monkeypatch.setattr(Sample, "run", spy)
    hands = ["(Ah3s)4d2c,(QsQh)QdQc@0.03"] + ["(LL)LL"] * 5
    for options in {}, {"put_in": [10, 20, 30, 30, 30, 30]}:
        steps.clear()
        equity(hands, game="stud", seed=1, **options)
        assert 0.3 < sum(steps) / BUDGET_STEPS <= 1


def test_a_possible_row_that_never_came_up_is_nan_and_an_impossible_one_is_absent():
    hands = ["(AA)9c, (Kx)9c@1e-9", "(Ac2d)5h, (Ac2h)5h"]
    options = {"method": "sample", "samples": 20, "by_holding": True, "by_next_card": True}
    player = equity(hands, seed=1, **options).players[0]
    kings = parse_cards("KsKh9c")
    assert (isnan(player.by_holding[kings]), player.holding_chances[kings]) == (True, 0)
    assert isnan(player.holding_errors[kings])
    assert len(player.by_holding) == player.holdings  # all are listed, since Ac is named
    assert (len(player.by_next_card), any(map(isnan, player.by_next_card.values()))) == (49, True)
    # Seat 1 and the dead ace take two of the aces, and only a search of both ranges shows it.
    player = equity(["(AA)A, (KK)K", "(A2)3"], "A", seed=1, **options).players[0]
    assert {cards[0] // 4 for cards in player.by_holding} == {11}
