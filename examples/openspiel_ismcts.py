"""OpenSpiel's information-set MCTS plays heads-up stud/8 against its random bot.

python examples/openspiel_ismcts.py [HANDS]
"""

import sys

import numpy as np
import pyspiel
from open_spiel.python.algorithms import ismcts, mcts
from open_spiel.python.bots.uniform_random import UniformRandomBot

import studeval.sim.openspiel  # noqa: F401 (registers the game)

hands = int(sys.argv[1]) if sys.argv[1:] else 200
game = pyspiel.load_game("studeval", {"players": 2, "variant": "stud8"})
rng = np.random.RandomState(1)
rollouts = mcts.RandomRolloutEvaluator(random_state=rng)
searcher = ismcts.ISMCTSBot(game, rollouts, uct_c=50, max_simulations=50, random_state=rng)
searcher.set_resampler(lambda state, seat: state.resample_from_infostate(seat, rng.uniform))
bots = [searcher, UniformRandomBot(1, rng)]


def play():
    state = game.new_initial_state()
    while not state.is_terminal():
        if state.is_chance_node():  # every card is as likely
            state.apply_action(rng.choice(state.legal_actions()))
        else:
            state.apply_action(bots[state.current_player()].step(state))
    return state.returns()[0]


won = [play() for _ in range(hands)]
print(f"IS-MCTS wins {np.mean(won):+.1f} ± {np.std(won) / np.sqrt(hands):.1f} chips a hand")
