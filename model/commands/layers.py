"""The options that say which layer of a world that remembers is shown."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from ..basics.errors import located
from ..world import AnyWorld
from ..world.layer import Layer
from ..world.layer_words import read_layer


def declare_layer(parser: ArgumentParser, with_others: bool = False) -> None:
    group = parser.add_argument_group("a world with coins, keys or a horizon")
    group.add_argument(
        "--holding",
        default="",
        metavar="red,0,3",
        help="what the agent has taken: keys by colour, coins by row and column from 0, or everything",
    )
    group.add_argument("--steps-left", type=int, metavar="N", help="how many it has left (default: all)")
    if with_others:
        group.add_argument(
            "--beside", nargs="+", default=[], metavar="LAYER", help='more to draw beside it, each like "red, 3 left"'
        )


def layer_of(options: Namespace, world: AnyWorld) -> Layer:
    with located("--holding"):
        layer = read_layer(options.holding, world)
    if options.steps_left is not None:
        with located("--steps-left"):
            layer = replace(layer, steps_left=options.steps_left)
            layer.check(world)
    return layer.fitted_to(world)


def layers_beside(options: Namespace, world: AnyWorld) -> list[Layer]:
    with located("--beside"):
        return [read_layer(text, world) for text in options.beside]
