"""Open the page, or run any `belief-samples` command: `python run.py simulate --help`."""

import sys

import bootstrap

if __name__ == "__main__":
    bootstrap.run("belief_samples.cli", *sys.argv[1:])
