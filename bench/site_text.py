"""Words a finished hand of stud/8 as PokerStars does, with a chip worth a cent."""

from studeval import format_cards
from studeval.table import events

STREETS = {3: "3rd STREET", 4: "4th STREET", 5: "5th STREET", 6: "6th STREET", 7: "RIVER"}


def pokerstars_text(hand, number):
    """Returns the history that seat 0 would be given."""
    rules, names = hand.rules, hand.players
    stakes = f"{dollars(rules.small_bet)}/{dollars(rules.big_bet)}"
    lines = [
        f"PokerStars Hand #{number}:  7 Card Stud Hi/Lo Limit ({stakes} USD) - "
        f"2026/03/01 20:{number // 60 % 60:02}:{number % 60:02} ET",
        "Table 'Bench' 8-max",
    ]
    for seat, stack in enumerate(hand.starting_stacks):
        lines.append(f"Seat {seat + 1}: {names[seat]} ({dollars(stack)} in chips)")
    street = 0
    for event in hand.events:
        if isinstance(event, events.Dealt) and event.street > street:
            street = event.street
            lines.append(f"*** {STREETS[street]} ***")
        lines += _line(hand, event)
    pot = sum(pot.amount for pot in hand.settlement.pots)
    lines += "*** SUMMARY ***", f"Total pot {dollars(pot)} | Rake $0"
    lines += (f"Seat {seat + 1}: {name} played" for seat, name in enumerate(names))
    return "\n".join(lines) + "\n\n\n"


def dollars(cents):
    return f"${cents / 100:.2f}".removesuffix(".00")


def _line(hand, event):
    names = hand.players
    match event:
        case events.Anted(seat, chips):
            yield f"{names[seat]}: posts the ante {dollars(chips)}"
        case events.Dealt(street, seat, _, up) if up or not seat:
            seen = hand.cards[seat][2 * bool(seat) : street]
            groups = [seen] if street == 3 else [seen[:-1], seen[-1:]]
            yield f"Dealt to {names[seat]} " + " ".join(f"[{format_cards(g, ' ')}]" for g in groups)
        case events.Acted(_, seat, _, verb, chips, total):
            words = {
                "fold": "folds",
                "check": "checks",
                "call": f"calls {dollars(chips)}",
                "bring in": f"brings in for {dollars(chips)}",
                "bet": f"bets {dollars(chips)}",
            }
            raises = f"raises {dollars(chips)} to {dollars(total)}"
            yield f"{names[seat]}: {words.get(verb, raises)}"
        case events.Returned(seat, chips):
            yield f"Uncalled bet ({dollars(chips)}) returned to {names[seat]}"
        case events.Showed(seat, cards):
            yield f"{names[seat]}: shows [{format_cards(cards, ' ')}]"
        case events.Won(_, award):
            yield f"{names[award.seat]} collected {dollars(award.chips)} from pot"
