"""The slow, exact reading of the rules, for worlds that remember. Like `oracle`, it shares no code with the product."""

from fractions import Fraction
from typing import NamedTuple

from .oracle import DEFAULT_REWARDS, MOVES, PAYS, TURNS, frac, moves_of, sign

ITEMS = {"coin", "key", "door"}
ENDS_ON = {"G": "goal", "H": "hole"}


class State(NamedTuple):
    at: tuple[int, int] | str
    keys: frozenset = frozenset()
    coins: frozenset = frozenset()  # those that are taken
    boxes: frozenset = frozenset()
    left: int | None = None


class Step(NamedTuple):
    chance: Fraction
    to: State  # after an exit, the state that it left
    reward: Fraction
    ending: str | None = None
    fell: bool = False


class GridRules:
    def __init__(self, file):
        self.file = file
        self.letters = {(r, c): letter for r, row in enumerate(file["map"]) for c, letter in enumerate(row)}
        self.entries = {at: {} for at in self.letters} | {tuple(entry["at"]): entry for entry in file.get("cells", [])}
        self.rewards = DEFAULT_REWARDS | file.get("rewards", {})
        self.leave = file.get("reward_on") == "leave"
        self.boxes, self.targets = (frozenset(map(tuple, file.get(key, []))) for key in ("boxes", "targets"))
        self.actions = moves_of(file)

    def first(self, at):
        return State(at, boxes=self.boxes, left=self.file.get("horizon"))

    def start_cells(self):
        marked = {at: frac(self.entries[at].get("start_weight", 1)) for at, x in self.letters.items() if x == "S"}
        empty = (at for at, x in self.letters.items() if x in ".W" and not ITEMS & self.entries[at].keys())
        weights = marked or {at: Fraction(1) for at in empty if at not in self.boxes}
        return {at: weight / sum(weights.values()) for at, weight in weights.items()}

    def starts(self):
        return {self.first(at): chance for at, chance in self.start_cells().items()}

    def pays(self, at):
        return frac(self.entries[at].get("reward", self.rewards[PAYS[self.letters[at]]]))

    def is_wall(self, at, state):
        return self.letters.get(at, "#") == "#" or self.entries[at].get("door") not in {None, *state.keys}

    def is_solved(self, state):
        return bool(self.targets) and self.targets <= state.boxes

    def steps(self, state):
        """{action: [Step]}, whatever the time."""
        letter, entry = self.letters[state.at], self.entries[state.at]
        if self.is_solved(state):
            return {}
        if letter in ENDS_ON:
            choices = {"exit": [Step(1, state, self.pays(state.at), ENDS_ON[letter])]} if self.leave else {}
        else:
            choices = {action: self.tried(state, action) for action in self.actions}
            if "exit" in entry:
                choices["exit"] = [Step(1, state, frac(entry["exit"]), "exit")]
        return choices

    def tried(self, state, action):
        entry = self.entries[state.at]
        if teleport := entry.get("teleport"):
            return [self.stopping(1, state, tuple(teleport["to"]), frac(teleport.get("reward", 0)))]
        slip = {name: frac(p) for name, p in entry.get("slip", self.file.get("slip", {"forward": 1})).items() if p}
        return [
            step._replace(chance=step.chance * p / sum(slip.values()))
            for name, p in slip.items()
            for step in self.moved(state, complex(MOVES[action] * TURNS[name]))
        ]

    def moved(self, state, way):
        wind, last = self.entries[state.at].get("wind", (0, 0)), max(self.letters)
        aim = (state.at[0] + int(way.imag) + wind[0], state.at[1] + int(way.real) + wind[1])
        clipped = (max(0, min(last[0], aim[0])), max(0, min(last[1], aim[1])))
        here, after = state.at, state
        while here != clipped:
            ahead = (here[0] + sign(clipped[0] - here[0]), here[1] + sign(clipped[1] - here[1]))
            if self.is_wall(ahead, state):
                break
            if ahead in state.boxes:
                behind = (2 * ahead[0] - here[0], 2 * ahead[1] - here[1])
                if self.is_wall(behind, state) or self.letters[behind] not in ".SW" or behind in state.boxes:
                    break
                after = state._replace(boxes=state.boxes - {ahead} | {behind})
            here = ahead
        if self.letters[here] == "C":
            starts = self.start_cells().items()
            return [Step(p, state._replace(at=start), self.pays(here), fell=True) for start, p in starts]
        paid = frac(self.rewards["goal"]) if self.is_solved(after) else self.pays(state.at if self.leave else here)
        return [self.stopping(1, after, here, paid + frac(self.rewards["bump"]) * (here != aim))]

    def stopping(self, chance, state, at, reward):
        entry, after = self.entries[at], state._replace(at=at)
        if "coin" in entry and at not in state.coins:
            after, reward = after._replace(coins=state.coins | {at}), reward + frac(entry["coin"])
        if "key" in entry:
            after = after._replace(keys=state.keys | {entry["key"]})
        ending = "goal" if self.is_solved(after) else None if self.leave else ENDS_ON.get(self.letters[at])
        return Step(chance, after, reward, ending)

    def shaping(self, state, step):
        shaping = {"kind": "none", "bonus": 1} | self.file.get("shaping", {})
        goals = [at for at, letter in self.letters.items() if letter == "G"]
        if shaping["kind"] == "none" or not goals:
            return 0
        moves = max if self.file.get("moves") == 8 else sum
        before, after = (min(moves([abs(r - y), abs(c - x)]) for y, x in goals) for r, c in (state.at, step.to.at))
        if shaping["kind"] == "closer":
            return frac(shaping["bonus"]) * (after < before and not step.fell)
        return frac(shaping["bonus"]) * (before - (0 if step.ending else frac(self.file["gamma"]) * after))


class TableRules:
    def __init__(self, file):
        self.file = file
        self.acting = {row["from"] for row in file["transitions"]}

    def first(self, at):
        return State(at, left=self.file.get("horizon"))

    def starts(self):
        weights = self.file.get("start") or dict.fromkeys(self.acting, 1)
        return {self.first(at): Fraction(weight, sum(weights.values())) for at, weight in weights.items()}

    def steps(self, state):
        choices = {}
        for row in self.file["transitions"]:
            if row["from"] == state.at:
                ending = None if row["to"] in self.acting else "exit"
                step = Step(frac(row.get("p", 1)), state._replace(at=row["to"]), frac(row.get("reward", 0)), ending)
                choices.setdefault(row["action"], []).append(step)
        return choices

    def shaping(self, state, step):
        return 0


def rules_of(file):
    return GridRules(file) if "map" in file else TableRules(file)


def steps_from(rules, state):
    """{action: [Step]}, with the clock and the shaping."""

    def finished(step):
        if state.left is not None:
            ending = step.ending or ("horizon" if state.left == 1 else None)
            step = step._replace(to=step.to._replace(left=state.left - 1), ending=ending)
        return step._replace(reward=step.reward + rules.shaping(state, step))

    return {action: list(map(finished, steps)) for action, steps in rules.steps(state).items() if state.left != 0}


def explored(rules, origins):
    """{state: {action: [Step]}} for these states, and all in which an episode from them can be under way."""
    found, waiting = {}, list(origins)
    while waiting:
        if (state := waiting.pop()) not in found:
            found[state] = steps_from(rules, state)
            waiting += [step.to for steps in found[state].values() for step in steps if not step.ending]
    return found


def as_table(found, reward=lambda step: step.reward):
    """For `oracle.evaluate`. Later states come last, which keeps its elimination short."""
    order = sorted(found, key=lambda state: (-(state.left or 0), len(state.keys) + len(state.coins)))
    return {
        state: {
            action: [(step.chance, None if step.ending else step.to, reward(step)) for step in steps]
            for action, steps in found[state].items()
        }
        for state in order
    }


def chances_after(found, starts, policy, t):
    """{place: chance}. An episode that has ended stays where it was."""
    now = {(state, not found[state]): chance for state, chance in starts.items()}
    for _ in range(t):
        later = {key: chance for key, chance in now.items() if key[1]}
        for (state, is_over), chance in now.items():
            for action, weight in () if is_over else policy[state].items():
                for step in found[state][action]:
                    key = (step.to, bool(step.ending))
                    later[key] = later.get(key, 0) + chance * weight * step.chance
        now = later
    by_place = {}
    for (state, _), chance in now.items():
        by_place[state.at] = by_place.get(state.at, 0) + chance
    return by_place
