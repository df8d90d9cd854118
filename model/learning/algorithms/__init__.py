"""A module for each learner, after the pseudocode of Sutton and Barto, Reinforcement Learning, 2nd ed.

Any `Algorithm` in any module here is offered by the window, the command line and Python.
"""
