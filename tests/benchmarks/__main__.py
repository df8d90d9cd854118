"""The benchmark: python -m tests.benchmarks [PART …]. It prints Markdown, and judges nothing."""

import importlib
import os
import platform
import sys

PARTS = (
    "solving",
    "tangled",
    "sampling",
    "learning",
    "window",
    "holds",
    "features",
    "teaching",
    "crowd",
    "assigning",
    "grading",
)

print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
for name in sys.argv[1:] or PARTS:
    importlib.import_module(f"{__package__}.{name}").main()
