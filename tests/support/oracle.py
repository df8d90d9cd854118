"""A second, slow reading of the rules, in exact fractions. It shares no code with the product."""

from fractions import Fraction

MOVES = {
    "up": -1j,
    "right": 1,
    "down": 1j,
    "left": -1,
    "up-right": 1 - 1j,
    "down-right": 1 + 1j,
    "down-left": -1 + 1j,
    "up-left": -1 - 1j,
}
TURNS = {"forward": 1, "left": -1j, "right": 1j, "back": -1, "stay": 0}
DEFAULT_REWARDS = {"step": 0, "goal": 1, "hole": -1, "water": -10, "cliff": -100, "bump": 0}
PAYS = {".": "step", "S": "step", "G": "goal", "H": "hole", "W": "water", "C": "cliff"}
# γ = 1 is the limit of γ rising to 1, and this is near enough to read the limit off.
NEARLY_ONE = 1 - Fraction(1, 10**60)


def frac(number):
    return Fraction(str(number))


def sign(number):
    return (number > 0) - (number < 0)


def start_chances(file):
    letters = {(r, c): letter for r, row in enumerate(file["map"]) for c, letter in enumerate(row)}
    given = {tuple(entry["at"]): entry.get("start_weight", 1) for entry in file.get("cells", [])}
    weights = {at: frac(given.get(at, 1)) for at, letter in letters.items() if letter == "S"}
    weights = weights or {at: Fraction(1) for at, letter in letters.items() if letter in ".W"}
    return {at: weight / sum(weights.values()) for at, weight in weights.items()}


def moves_of(file):
    return ["right", "left"] if file.get("moves") == 2 else list(MOVES)[: file.get("moves", 4)]


def dynamics(file):
    """{cell: {action: [(chance, next cell or None, reward)]}} for every cell that has a value."""
    grid = file["map"]
    entries = {tuple(entry["at"]): entry for entry in file.get("cells", [])}
    rewards = DEFAULT_REWARDS | file.get("rewards", {})
    leave = file.get("reward_on") == "leave"

    def pays(at):
        return frac(entries.get(at, {}).get("reward", rewards[PAYS[grid[at[0]][at[1]]]]))

    def move(at, step, entry):
        wind = entry.get("wind", (0, 0))
        aim = (at[0] + int(step.imag) + wind[0], at[1] + int(step.real) + wind[1])
        clipped = (max(0, min(len(grid) - 1, aim[0])), max(0, min(len(grid[0]) - 1, aim[1])))
        here = at
        while here != clipped:
            ahead = (here[0] + sign(clipped[0] - here[0]), here[1] + sign(clipped[1] - here[1]))
            if grid[ahead[0]][ahead[1]] == "#":
                break
            here = ahead
        if grid[here[0]][here[1]] == "C":
            return [(chance, start, pays(here)) for start, chance in start_chances(file).items()]
        return [(1, here, pays(at if leave else here) + frac(rewards["bump"]) * (here != aim))]

    table = {}
    for r, row in enumerate(grid):
        for c, letter in enumerate(row):
            at, entry = (r, c), entries.get((r, c), {})
            if letter in "#C":
                continue
            table[at] = {}
            if letter in "GH":
                table[at] = {"exit": [(1, None, pays(at))]} if leave else {}
                continue
            slip = {name: frac(p) for name, p in entry.get("slip", file.get("slip", {"forward": 1})).items()}
            for action, step in ((action, MOVES[action]) for action in moves_of(file)):
                if "teleport" in entry:
                    outcomes = [(1, tuple(entry["teleport"]["to"]), frac(entry["teleport"].get("reward", 0)))]
                else:
                    outcomes = [
                        (p / sum(slip.values()) * share, to, reward)
                        for name, p in slip.items()
                        for share, to, reward in move(at, complex(step * TURNS[name]), entry)
                        if p
                    ]
                table[at][action] = outcomes
            if "exit" in entry:
                table[at]["exit"] = [(1, None, frac(entry["exit"]))]
    return table


def discount(file):
    return min(frac(file.get("gamma", 0.9)), NEARLY_ONE)


def evaluate(table, gamma, policy):
    """Gaussian elimination on v = r + γ P v, with `policy[cell][action]` as chances."""
    rows = {}
    for state, actions in table.items():
        row = rows[state] = {state: Fraction(1), "=": Fraction(0)}
        for action, outcomes in actions.items():
            for chance, to, reward in outcomes if (weight := policy[state].get(action, 0)) else ():
                row["="] += weight * chance * reward
                if to is not None:
                    row[to] = row.get(to, 0) - gamma * weight * chance
    states = list(rows)
    for index, state in enumerate(states):
        pivot = rows[state].pop(state)
        rows[state] = {key: value / pivot for key, value in rows[state].items()}
        for other in states[index + 1 :]:
            if factor := rows[other].pop(state, 0):
                for key, value in rows[state].items():
                    rows[other][key] = rows[other].get(key, 0) - factor * value
    values = {}
    for state in reversed(states):
        values[state] = rows[state].pop("=") - sum(weight * values[to] for to, weight in rows[state].items())
    return values


def q_values(table, gamma, values):
    return {
        state: {
            action: sum(p * (reward + gamma * values.get(to, 0)) for p, to, reward in outcomes)
            for action, outcomes in actions.items()
        }
        for state, actions in table.items()
    }


def optimal(table, gamma):
    choice = {state: next(iter(actions), None) for state, actions in table.items()}
    while True:
        values = evaluate(table, gamma, {state: {action: 1} for state, action in choice.items()})
        q = q_values(table, gamma, values)
        better = {state: max(qs, key=qs.get) for state, qs in q.items() if qs and max(qs.values()) > values[state]}
        if not better:
            return values
        choice |= better


def limit(value):
    """A value at `NEARLY_ONE` as its limit."""
    if abs(value) > 10**40:
        return sign(value) * float("inf")
    return float(value) if abs(value) > Fraction(1, 10**40) else 0.0
