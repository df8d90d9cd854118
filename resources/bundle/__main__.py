"""python -m resources.bundle SYSTEM"""

import argparse

from . import linux, macos, windows
from .common import DIST

BUILDERS = {"linux": linux.build, "windows": windows.build, "macos": macos.build}

if __name__ == "__main__":
    parser = argparse.ArgumentParser("make bundle SYSTEM=")
    parser.add_argument("system", choices=BUILDERS)
    DIST.mkdir(exist_ok=True)
    for made in BUILDERS[parser.parse_args().system]():
        print(f"{made}: {made.stat().st_size / 1e6:.0f} MB")
