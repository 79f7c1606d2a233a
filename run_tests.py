"""Run the tests, on up to four cores. Any options go to pytest: `-n 0` uses one process."""

import os
import sys

import bootstrap

# The tests of one file share a process, and so its servers, browser and compiled code.
IN_PARALLEL = ("-n", "logical", "--maxprocesses=4", "--dist=loadfile", "--no-loadscope-reorder")

if __name__ == "__main__":
    os.chdir(bootstrap.ROOT)
    os.environ["PYTHONUTF8"] = "1"  # the tests' own files are in UTF-8, on Windows too
    bootstrap.run("pytest", *IN_PARALLEL, *sys.argv[1:], extras="[dev]")
