"""Runs the command line for `python -m wideread`."""

import os
import sys

# `python -m` puts the working directory first, and a module of the project there would stand in for a library.
if sys.path and not sys.flags.safe_path and os.path.realpath(sys.path[0]) == os.path.realpath(os.curdir):
    del sys.path[0]

from wideread.cli.main import main

main()
