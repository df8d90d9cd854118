"""Learners that see only sampled steps of a finite MDP. `train` and `Learner` are the ways in.

Start with `algorithms`, where each learner is a module that reads like its box in Sutton and Barto: `td0`, say, and
then `q_learning`. They are written in the terms of these:

    environment       the loops over episodes and steps, the step itself, and what the learner sees of the state
    policies          ε-greedy, softmax, and following a given policy
    updates           the step towards a target, and what a watcher is told of it
    algorithm         what a learner declares, and the task that it is set; `registry` finds them all
    setting           α, ε and the rest; `settings` is a learner with a value for each
    defaults          what a learner chooses when it is given no step size

What some of them keep besides their table:

    averages          the counts of visits that make an average of returns
    recent_steps      the window of an n-step return
    traces            eligibility traces
    last_outcomes     Dyna's model; `counted_outcomes` is a model with chances
    priority_queue    the queue of prioritized sweeping
    features          those of the linear learners
    policy_gradient   preferences θ, and the step along ∇ ln π

Running them, from the bottom up:

    run               one run: its arrays, its pauses, and the changes of its world
    learner           a run that is watched an update at a time; in `driven`, someone else chooses its actions
    equations         an update in words; `insides` is what is drawn of the learner
    checkpoints       the exact value of its policy, now and then
    batches           some runs for one core
    training          many runs, summed up
    tuning            a training for each value of a setting

`experience` and `batch_td` learn from episodes that are given, with no environment.
"""

from .algorithm import Algorithm, Estimates, Target, Task, When
from .learner import Learner
from .registry import DEFAULT_ALGORITHM, algorithm_named, all_algorithms, all_settings
from .setting import Setting
from .settings import Preference, Settings
from .training import Checkpoints, Training, train
from .updates import Update

__all__ = [
    "DEFAULT_ALGORITHM",
    "Algorithm",
    "Checkpoints",
    "Estimates",
    "Learner",
    "Preference",
    "Setting",
    "Settings",
    "Target",
    "Task",
    "Training",
    "Update",
    "When",
    "algorithm_named",
    "all_algorithms",
    "all_settings",
    "train",
]
