"""Run the tests. Any options go to pytest."""

import os
import sys

import bootstrap

if __name__ == "__main__":
    os.chdir(bootstrap.ROOT)
    bootstrap.run("pytest", *sys.argv[1:], extras="[dev]")
