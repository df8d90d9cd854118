"""A table whose states are numbers, as plots against the state: values above, and the policy below.

| module | job |
| --- | --- |
| `numbering` | which tables are plotted, and where names that are numbers stand along an axis |
| `plotted` | the scene's figures, by place |
| `layout` | where the panels, the states and the actions go |
| `values`, `policy` | the two panels |
| `lane` | the strip between them, where the agent hops from state to state |
| `crowd`, `learner` | a crowd's piles and chances; a learner's insides |
| `marks` | dots, curves and labels that stay quick and legible however many states there are |
| `plot` | all of it, in order |
"""
