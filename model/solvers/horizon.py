"""Values with a fixed number of steps to go: synchronous sweeps from zero."""

import numpy as np

from ..arrays import Floats
from ..mdp import MDP
from ..progress import Progress
from .backups import back_up
from .chain import ROUNDING
from .result import Result
from .routes import nearest_first
from .system import System


def after_sweeps(mdp: MDP, table: Floats | None, sweeps: int, progress: Progress) -> Result:
    system = System.of(mdp)
    stepper = system if table is None else system.mixed(np.append(table.ravel(), 1.0))
    unoffered = np.where(stepper.offered, stepper.reward, -np.inf)
    previous = values = np.zeros(system.size)
    for done in range(sweeps):
        progress(done / sweeps)
        highest = stepper.highest(unoffered + mdp.gamma * stepper.expected(values))
        previous, values = values, mdp.extended(np.where(stepper.acting, highest, 0.0)[: mdp.size])
        if np.array_equal(previous, values):
            break
    # With no step to go, nothing is paid, whatever is done.
    last_step = system if sweeps else System(*system.links, system.chance, 0 * system.reward, mdp.gamma)
    backup = back_up(last_step, previous, np.abs(previous), 1e-14, 0.0)
    choice = nearest_first(system, backup.best)[0][: mdp.size] % len(mdp.actions)
    return Result(
        values=np.where(mdp.exists, values[: mdp.size], np.nan),
        q=backup.q[:-1].reshape(mdp.offered.shape),
        best=backup.best[:-1].reshape(mdp.offered.shape),
        action=np.where(mdp.acting, choice if table is None else table.argmax(axis=1), -1),
        start_value=float(values[mdp.restart]) if len(mdp.starts) else None,
        error_bound=ROUNDING * backup.largest * sweeps,
        given=table,
    )
