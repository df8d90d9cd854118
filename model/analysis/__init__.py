"""Questions about a solved world."""
