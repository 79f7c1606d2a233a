"""Print every benchmark's tables, or those of the topics named. Run it on an idle machine."""

import argparse
import subprocess
import sys
from pathlib import Path

TOPICS = (
    "speed",
    "threads",
    "waiting",
    "options",
    "scaling",
    "leap",
    "theory",
    "files",
    "sweeps",
    "page",
    "classroom",
    "fitting",
    "leap_accuracy",
    "fitting_accuracy",
)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=", ".join(TOPICS))
    topics = parser.parse_args().topics or TOPICS
    if unknown := set(topics) - set(TOPICS):
        parser.error(f"no topic {unknown.pop()!r}; choose from {', '.join(TOPICS)}")
    for topic in topics:
        subprocess.run([sys.executable, Path(__file__).with_name(f"{topic}.py")], check=True)
