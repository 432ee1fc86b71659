"""The rule book read literally. It follows a hand and checks every turn and the payout."""

from studeval import Action
from support import reference

FOLD, CALL, RAISE, BRING_IN, DOUBLE = Action


def board_order(rules, board):
    """Sorts the board that opens last."""
    by_low = reference.GAMES[rules.game].opens_by_low
    ranks = [card // 4 + 2 for card in board]
    by_rank = [(1 if by_low and card >= 48 else card // 4 + 2, card % 4) for card in board]
    if len(board) == 1:
        rank, suit = by_rank[0]
        suit = suit if rules.bring_in_tie == "suit" else 0
        return (rank, suit) if by_low else (-rank, -suit)
    suit = max(by_rank)[1] if rules.opener_tie == "suit" else 0
    if not by_low:
        return reference.high_strength(ranks, False), suit
    counts, order = reference.low_weakness(ranks)
    return [-count for count in counts], [-rank for rank in order], suit


class Referee:
    def __init__(self, hand, choose):
        self.hand, self.rules, self.choose = hand, hand.rules, choose
        self.stacks = [max(stack - hand.rules.ante, 0) for stack in hand.starting_stacks]
        self.live = [seat for seat, stack in enumerate(hand.starting_stacks) if stack]
        self.dealt = 0

    def run(self):
        hand, rules = self.hand, self.rules
        shares_a_card = False
        for street in range(3, 8):
            if len(self.live) > 1:
                spare = 52 - self.dealt - len(self.live)
                shares_a_card = street == 7 and spare < (2 if rules.burns else 0)
                self.dealt += 0 if shares_a_card else len(self.live) * (3 if street == 3 else 1)
                self.betting(street)
        assert hand.is_over
        assert (hand.community is not None) == shares_a_card
        cards = [card for held in hand.cards for card in held]
        assert len({*cards, hand.community}) == len(cards) + 1 == self.dealt + 1

        put_in = [
            start - left for start, left in zip(hand.starting_stacks, self.stacks, strict=True)
        ]
        hands = {seat: hand.cards[seat] for seat in self.live}
        paid, rake = reference.payouts(rules, put_in, hands, hand.community)
        assert (list(hand.settlement.payouts), hand.settlement.rake) == (paid, rake)
        assert sum(hand.stacks) + rake == sum(hand.starting_stacks)
        assert hand.pot == sum(put_in)
        for seat, payoff in enumerate(hand.payoffs):
            assert payoff == hand.stacks[seat] - hand.starting_stacks[seat]
            assert payoff + put_in[seat] <= sum(min(total, put_in[seat]) for total in put_in)

    def betting(self, street):
        hand, rules, stacks, live = self.hand, self.rules, self.stacks, self.live
        boards = {seat: hand.cards[seat][2 : min(street, 6)] for seat in live}
        opener = max(live, key=lambda seat: board_order(rules, boards[seat]))
        step = rules.small_bet if street <= 4 else rules.big_bet
        is_capped = rules.max_raises is not None
        is_capped = is_capped and not (rules.uncapped_heads_up and len(live) == 2)
        who = rules.open_pair or reference.GAMES[rules.game].may_double
        bets = [0] * len(stacks)
        top = level = wagers = 0
        last_turn = {}  # seat: (wagers, top)
        seat = opener - 1
        while len(live) > 1:
            able = [other for other in live if stacks[other]]
            owed = [other for other in able if other not in last_turn or bets[other] < top]
            if not owed or (len(able) == 1 and bets[able[0]] >= max(bets)):
                return
            seat = min(owed, key=lambda other: (other - seat - 1) % len(stacks))

            unopened = street == 3 and not any(bets)
            reach = {other: stacks[other] + bets[other] for other in live}
            above = [
                other for other in live if reach[other] > (rules.bring_in if unopened else top)
            ]
            legal = {BRING_IN if unopened else CALL}
            if seat != opener if unopened else rules.free_fold or bets[seat] < top:
                legal.add(FOLD)
            since = last_turn.get(seat)
            reopened = not since or wagers > since[0] or top - since[1] >= step / 2
            at_cap = is_capped and wagers > rules.max_raises
            if seat in above and len(above) > 1 and reopened and not at_cap:
                legal.add(RAISE)
                pairs = [s for s in live if street == 4 and boards[s][0] // 4 == boards[s][1] // 4]
                entitled = {"nobody": False, "holder": seat in pairs, "anyone": bool(pairs)}[who]
                if entitled and step < rules.big_bet and reach[seat] > level + step:
                    legal.add(DOUBLE)

            assert (hand.street, hand.actor, list(hand.stacks)) == (street, seat, stacks)
            assert hand.legal_actions() == tuple(sorted(legal))
            assert hand.to_call == min(top, reach[seat]) - bets[seat]
            assert hand.raise_to == (min(level + step, reach[seat]) if RAISE in legal else None)
            action = self.choose(hand)
            hand.act(action)

            total = bets[seat]
            if action is FOLD:
                live.remove(seat)
            elif action is CALL:
                total = min(top, reach[seat])
            elif action is BRING_IN:
                top = rules.bring_in
                level = top if rules.first_raise == "on_top" else 0
                total = min(top, reach[seat])
            else:
                step = rules.big_bet if action is DOUBLE else step
                top = total = min(level + step, reach[seat])
                if total - level >= (step / 2 if rules.short_all_in == "half_bet" else step):
                    level, wagers = total, wagers + 1
            stacks[seat] -= total - bets[seat]
            bets[seat] = total
            last_turn[seat] = wagers, top
