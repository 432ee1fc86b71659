"""A bot that searches by resampling its view, in a match against the tight one."""

from studeval import Action, sim


def searcher(view, rng):
    """Tries each action on a few deals that fit what it has seen, and plays them out tightly."""
    deals = [view.resample(rng) for _ in range(6)]

    def value(action: Action) -> int:
        total = 0
        for deal in deals:
            hand = deal.copy()
            hand.act(action)
            while not hand.is_over:
                hand.act(sim.tight_bot(hand.view(hand.actor), rng))
            total += hand.payoffs[view.seat]
        return total

    return max(view.legal_actions(), key=value)


if __name__ == "__main__":
    for player in sim.match([searcher, "tight"], hands=100, seed=1).players:
        print(
            f"{player.name}: {player.mean:+.1f} chips a hand, give or take {player.std_error:.1f}"
        )
