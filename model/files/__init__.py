"""Worlds and results on disk."""
