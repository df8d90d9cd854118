"""The main window: its layout, menus and presentation mode."""
