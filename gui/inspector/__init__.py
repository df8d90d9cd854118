"""The panel that explains one state."""
