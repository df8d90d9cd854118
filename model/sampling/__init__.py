"""Seeded episodes on any finite MDP."""

from .episodes import TRUNCATED, Batch, Episode, Episodes, sample_batch, sample_episode

__all__ = ["TRUNCATED", "Batch", "Episode", "Episodes", "sample_batch", "sample_episode"]
