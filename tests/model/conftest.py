import pytest
from gridworld_lab.model.solvers import fast_sweeps


@pytest.fixture
def backups(monkeypatch):
    """How many the sweeps have made, a chunk at a time."""
    counts, sweep = [], fast_sweeps._sweep

    def counted(*given):
        done = sweep(*given)
        counts.append(done[2])
        return done

    monkeypatch.setattr(fast_sweeps, "_sweep", counted)
    return counts
