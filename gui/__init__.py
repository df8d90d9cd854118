"""The window. Data goes one way: gesture, pure edit, undo step, document, job, result, views."""
