"""Editing a table on its graph. `gestures` reads the mouse and keys, `editor` makes the edits, `form` takes typing."""
