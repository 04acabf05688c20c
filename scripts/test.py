"""Run the tests from a fresh clone. Arguments go to pytest."""

import sys

from environment import ROOT, prepare, run_module

if __name__ == "__main__":
    prepare(dev=True)
    sys.exit(
        run_module("pytest", "--numprocesses=auto", "--maxprocesses=4", *sys.argv[1:], folder=ROOT)
    )
