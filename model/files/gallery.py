"""The built-in worlds: ordinary world files in `resources/worlds`, one folder a topic."""

from functools import cache
from pathlib import Path

RESOURCES = Path(__file__).parents[2] / "resources"
FIRST_WORLD = "pond"


@cache
def gallery() -> dict[str, Path]:
    """Each built-in world's file by its name, topic by topic."""
    return {path.stem: path for path in sorted(RESOURCES.glob("worlds/*/*.json"))}


def topic(name: str) -> str:
    """The heading that a built-in world stands under; `2-textbook-worlds` reads "Textbook worlds"."""
    return gallery()[name].parent.name.partition("-")[2].replace("-", " ").capitalize()
