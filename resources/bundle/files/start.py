"""What a bundle's launchers run: the command line, or after --editor the window with no console."""

import os
import sys

from gridworld_lab.main import editor, main

if __name__ == "__main__":
    # The kernels that come with the bundle are compiled for any processor, and are found under that name.
    os.environ["NUMBA_CPU_NAME"] = "generic"
    # Settings for another Qt on this machine would load its plugins into ours.
    for name in ("QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH"):
        os.environ.pop(name, None)
    if sys.argv[1:2] == ["--editor"]:
        del sys.argv[1]
        sys.exit(editor())
    sys.exit(main())
