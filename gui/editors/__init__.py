"""The side panels that change the world."""
