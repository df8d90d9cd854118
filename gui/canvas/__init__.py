"""The picture of a world: one renderer for the screen and for every export, and the view that edits through it."""
