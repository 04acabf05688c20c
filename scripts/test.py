"""Run the tests from a fresh clone. Arguments go to pytest."""

import sys

from environment import ROOT, prepare, run_module

# A file's tests share pictures and browsers, so each file goes to one worker.
WORKERS = "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile", "--no-loadscope-reorder"

if __name__ == "__main__":
    prepare(dev=True)
    # Many tests start a fresh Python, which may have been told to keep no bytecode of its own.
    run_module("compileall", "-q", "gdviz", folder=ROOT)
    sys.exit(run_module("pytest", *WORKERS, *sys.argv[1:], folder=ROOT))
