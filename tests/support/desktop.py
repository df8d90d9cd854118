"""A real X server, worked with xdotool."""

import os
import subprocess
import time

from .processes import MAIN, environment, run


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.1)
    return found


class Desktop:
    def __init__(self, home):
        reader, writer = os.pipe()
        screen = ["-screen", "0", "1366x768x24", "-nolisten", "tcp", "-noreset"]
        self.processes = [subprocess.Popen(["Xvfb", "-displayfd", str(writer), *screen], pass_fds=[writer])]
        os.close(writer)
        with os.fdopen(reader) as numbers:
            self.variables = {"DISPLAY": f":{numbers.readline().strip()}", "QT_QPA_PLATFORM": "xcb"}
        self.variables |= {"XDG_DATA_HOME": str(home), "XDG_CONFIG_HOME": str(home)}

    def start(self, *arguments):
        return self.launch([*MAIN, *arguments], env=environment(**self.variables))

    def launch(self, words, **options):
        self.processes.append(subprocess.Popen([str(word) for word in words], **options))
        return self.processes[-1]

    def close(self):
        server, *programs = self.processes
        for program in programs:
            program.kill()
            program.wait()
        server.terminate()
        server.wait()

    def xdotool(self, *arguments):
        return run(*arguments, program=["xdotool"], **self.variables).stdout.split()

    def focus(self, title):
        window = eventually(lambda: self.xdotool("search", "--onlyvisible", "--name", title))[-1]
        self.xdotool("windowfocus", "--sync", window)
        time.sleep(0.3)
        return window
