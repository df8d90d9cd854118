"""Outside solvers, each given the model ready-made. They are optional: pip install ".[bench]"."""

import numpy as np
from scipy.sparse import csr_array


class Matrices:
    """The states that act, and one absorbing state after them. Only for four moves with no cliffs."""

    def __init__(self, mdp):
        self.states, self.gamma = np.flatnonzero(mdp.acting), mdp.gamma
        self.count = count = len(self.states)
        index = np.full(mdp.size + 2, count)
        index[self.states] = np.arange(count)
        pair = np.repeat(np.arange(mdp.offered.size), np.diff(mdp.first))
        row = 4 * index[pair // 4] + pair % 4
        self.chances = csr_array((mdp.chance, (row, index[mdp.target])), (4 * count, count + 1))
        self.rewards = np.bincount(row, mdp.chance * mdp.reward, 4 * count)

    def residual(self, values, policy=np.max):
        """The Bellman residual of values for the states that act; of finite ones, where γ = 1 makes others infinite."""
        q = self.rewards + self.gamma * (self.chances @ np.append(values, 0))
        finite = np.isfinite(values)
        return float(np.abs(policy(q.reshape(-1, 4)[finite], axis=1) - values[finite]).max())


def storm(matrices):
    """γ is a chance 1 − γ of ending, and the question is the most reward until the end."""
    import stormpy

    count, gamma = matrices.count, matrices.gamma
    ending = csr_array((np.full(4 * count, 1 - gamma), (np.arange(4 * count), np.full(4 * count, count))))
    entries = (gamma * matrices.chances + ending).tocoo()
    builder, last = stormpy.datastructures.SparseMatrixBuilder(0, 0, 0, False, True, 0), -1
    for row, column, chance in zip(
        [*entries.row.tolist(), 4 * count], [*entries.col.tolist(), count], [*entries.data.tolist(), 1.0], strict=True
    ):
        if row != last and row % 4 == 0:
            builder.new_row_group(row)
        builder.add_next_value(last := row, column, chance)
    labels = stormpy.models.StateLabeling(count + 1)
    for label, state in (("init", 0), ("end", count)):
        labels.add_label(label)
        labels.add_label_to_state(label, state)
    rewards = {
        "": stormpy.models.SparseRewardModel(optional_state_action_reward_vector=[*matrices.rewards.tolist(), 0.0])
    }
    parts = stormpy.models.SparseModelComponents(
        transition_matrix=builder.build(), state_labeling=labels, reward_models=rewards
    )
    model, question = stormpy.models.SparseMdp(parts), stormpy.parse_properties('Rmax=? [F "end"]')[0]
    return lambda: stormpy.model_checking(model, question), lambda result: np.array(result.get_finite_value_vector())[
        :count
    ]


def quantecon(matrices):
    from quantecon.markov import DiscreteDP
    from scipy.sparse import csr_matrix, vstack

    count = matrices.count
    chances = csr_matrix(vstack([matrices.chances, csr_array(([1.0], ([0], [count])))]))
    pairs = np.arange(4 * count + 1)
    problem = DiscreteDP(np.append(matrices.rewards, 0), chances, matrices.gamma, pairs // 4, pairs % 4)
    return lambda: problem.solve("mpi", epsilon=1e-8, max_iter=100_000), lambda result: result.v[:count]
