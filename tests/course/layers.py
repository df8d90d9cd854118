"""The oracle's exact answers for a world that remembers, by a cell and what is held or left."""

from ..support import oracle
from ..support.remembering import State, as_table, explored, rules_of


def state(at, keys=(), coins=(), left=None):
    return State(at, frozenset(keys), frozenset(coins), left=left)


class ExactLayers:
    """`v` and `q` are optimal. `steps` has the states in which an episode from the start can be under way."""

    def __init__(self, file):
        rules, self.gamma = rules_of(file), oracle.discount(file)
        (self.start,) = rules.starts()
        self.steps = explored(rules, [self.start])
        self.table = as_table(self.steps)
        self.v = oracle.optimal(self.table, self.gamma)
        self.q = oracle.q_values(self.table, self.gamma, self.v)

    def best(self, state):
        return {action for action, q in self.q[state].items() if q == self.v[state]}

    def route(self):
        """The states of the optimal episode where nothing slips, to its end."""
        states = [self.start]
        while True:
            (step,) = self.steps[states[-1]][min(self.best(states[-1]))]
            states.append(step.to)
            if step.ending:
                return states

    def chance(self, ending):
        """That the optimal agent ends so."""
        table = as_table(self.steps, reward=lambda step: int(step.ending == ending))
        return oracle.evaluate(table, 1, {each: {min(self.best(each)): 1} for each in table})[self.start]

    def count(self):
        """Of the states that can be reached, those in which an episode has ended too."""
        reached = (step.to for actions in self.steps.values() for steps in actions.values() for step in steps)
        return len({self.start, *reached})
