"""Episodes written in the book's manner, such as "A, 0, B, 0", and what Monte Carlo and TD make of them.

names       states and actions as they are typed
text        reads and writes the episodes
rewriting   makes them follow a renaming, or a map that is turned
estimates   the methods, side by side
"""
