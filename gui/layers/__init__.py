"""Choosing which layers of a world that remembers are on show.

| module | job |
| --- | --- |
| `choosing` | what each choice does to the `View` |
| `bar`, `items` | the bar above the world, and its switches for keys and coins |
| `table_panes` | a table's layers side by side; the canvas draws a grid's itself |
"""
