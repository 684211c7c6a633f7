"""The planted cases. Every module here has a `plant(world)`, and is picked up by being here.

A plant places calls of its own, to spare numbers, and enters in `world.key` both the overcharges and
the look-alikes that must not be claimed. It never changes a rate or a term under calls that are already
billed: it adds a prefix for a destination that ordinary calls avoid, or a vendor of its own.
"""

import pkgutil
from collections.abc import Callable
from importlib import import_module

from reconciler.demo.world import World

PLANTS: list[Callable[[World], None]] = [
    import_module(f"{__name__}.{module.name}").plant for module in pkgutil.iter_modules(__path__)
]
