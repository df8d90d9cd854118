"""Value iteration and Q-learning as a student writes them for FrozenLake."""

import gymnasium as gym
import numpy as np

env = gym.make("FrozenLake-v1")
P, states, actions, gamma = env.unwrapped.P, env.observation_space.n, env.action_space.n, 0.9

V = np.zeros(states)
while True:
    Q = np.array(
        [[sum(p * (r + gamma * V[t]) for p, t, r, _ in P[s][a]) for a in range(actions)] for s in range(states)]
    )
    change, V = np.abs(Q.max(axis=1) - V).max(), Q.max(axis=1)
    if change < 1e-8:
        break
with open("values.txt", "w") as file:  # noqa: PTH123
    print(V.reshape(env.unwrapped.nrow, env.unwrapped.ncol), file=file)
np.save("q.npy", Q)
np.savetxt("policy.csv", Q.argmax(axis=1), delimiter=",")

learned, visits = np.zeros((2, states, actions))
env.reset(seed=0)
env.action_space.seed(0)
for _ in range(20_000):
    state, done = env.reset()[0], False
    while not done:
        action = env.action_space.sample()
        next_state, reward, terminated, truncated, _ = env.step(action)
        visits[state, action] += 1
        aim = reward + gamma * learned[next_state].max() * (not terminated)
        learned[state, action] += (aim - learned[state, action]) / visits[state, action] ** 0.7
        state, done = next_state, terminated or truncated
with open("learned_policy.txt", "w") as file:  # noqa: PTH123
    print(learned.argmax(axis=1), file=file)
