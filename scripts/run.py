"""Run gdviz from a fresh clone: python scripts/run.py animate"""

import sys

from environment import prepare, run_module

if __name__ == "__main__":
    prepare(dev=False)
    sys.exit(run_module("gdviz", *sys.argv[1:]))
