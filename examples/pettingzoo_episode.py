"""One hand in the PettingZoo environment, played at random. Needs the `rl` extra."""

from studeval import sim

env = sim.env(players=3)
env.reset(seed=1)
for agent in env.agent_iter():
    observation, reward, terminated, truncated, info = env.last()
    if terminated:
        print(agent, "nets", reward)
        env.step(None)
    else:
        env.step(env.action_space(agent).sample(observation["action_mask"]))
print(env.render())
