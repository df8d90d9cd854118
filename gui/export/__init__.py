"""Pictures for files and the clipboard, from the same renderer as the screen. None needs a display."""
