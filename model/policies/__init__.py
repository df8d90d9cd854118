"""Policies as tables of chances, and a policy with its values laid out like the world."""
