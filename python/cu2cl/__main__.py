"""The `cu2cl` command."""

import os
import shlex
import signal
import sys

from . import _native

# What a toolkit's `nvcc` runs. It passes its own path, by which the command finds the toolkit.
RUN_AS = "import sys; from cu2cl.__main__ import main; del sys.argv[0]; sys.exit(main())"


def main() -> int:
    # Python's own handler would not run until the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    script = f'#!/bin/sh\nexec {shlex.join([sys.executable, "-P", "-c", RUN_AS])} "$0" "$@"\n'
    return _native.run_command(sys.argv[0], sys.argv[1:], os.fsencode(script))


if __name__ == "__main__":
    sys.exit(main())
