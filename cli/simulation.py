"""One run from the command line: its progress, its rows and its summary."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from ..common.atomic import replacing
from ..common.errors import InputError
from ..common.spreadsheet import csv_text
from ..model import SocialLearningModel, log_spaced_rounds

MOST_LINES = 8


class Simulation:
    def __init__(self, model: SocialLearningModel, last: int, leap: bool, per_agent: bool) -> None:
        self.model, self.leap, self.per_agent = model, leap, per_agent
        self.stops = [stop for stop in log_spaced_rounds(last) if stop > model.round]
        if not self.stops:
            raise InputError(f"--rounds must be past the checkpoint's round, {model.round:,}.")
        if leap:
            model.leap(model.round)  # refuses at once what cannot leap
        self.rows: list[dict[str, Any]] = []
        self.beliefs: list[Any] = []
        self.batch = model.engine.rounds_per_call

    def refuse_if_slow(self) -> None:
        remedy = (
            "Add --leap to approximate them in moments"
            if self.model.can_leap
            else "Ask for fewer (only the belief-samples rule can --leap)"
        )
        rounds = self.stops[-1] - self.model.round
        self.model.engine.refuse_if_slow(rounds, f"{remedy}, or add --exact to play them all.")

    def run(self) -> bool:
        """Whether the run reached its end. After Ctrl-C the rows so far are kept."""
        model = self.model
        model.engine.compile()
        # A leap takes the same time for each stop, and exact play for each round.
        total = len(self.stops) if self.leap else self.stops[-1] - model.round
        shape = "{percentage:3.0f}%|{bar}| {elapsed}, {remaining} left"
        try:
            with tqdm(total=total, delay=1, leave=False, mininterval=0.5, bar_format=shape) as bar:
                for stop in self.stops:
                    if self.leap:
                        model.leap(stop)
                        bar.update()
                    while model.round < stop:
                        rounds = min(stop - model.round, 8 * self.batch)
                        model.advance(rounds)
                        bar.update(rounds)
                    self._record()
        except KeyboardInterrupt:
            if not self.rows or self.rows[-1]["round"] < model.round:
                self._record()
            return False
        return True

    def _record(self) -> None:
        if self.per_agent:
            self.beliefs[len(self.rows) :] = [self.model.beliefs]
        self.rows.append(self.model.summary())

    def write_csv(self, path: Path) -> None:
        table = pd.DataFrame(self.rows)
        if self.per_agent:
            columns = [f"belief_{state}" for state in self.model.states]
            agents = pd.DataFrame(np.concatenate(self.beliefs), columns=columns)
            nodes = pd.DataFrame({"node": pd.Series(self.model.nodes, dtype=object)})
            table = table.merge(nodes, how="cross").join(agents)
        with replacing(path) as file:
            file.write(csv_text(table).encode())

    def summary(self) -> str:
        model, society = self.model, self.model.society
        lines = [
            f"{society.n_agents:,} agents, {society.n_states} states, true state "
            f"{model.states[model.true_state]!r}, rule {model.rule.name}, seed {model.seed}",
            "",
            f"{'round':>12}  mean belief  lowest belief  agents right",
        ]
        decades = [row for row in self.rows[:-1] if str(row["round"]).rstrip("0") == "1"]
        for row in [*decades[:: math.ceil(len(decades) / MOST_LINES) or 1], self.rows[-1]]:
            number = f"{row['round']:,}" if row["round"] < 10**9 else f"{row['round']:.4g}"
            lines.append(
                f"{number:>12}  {row['mean_belief']:11.4f}  {row['min_belief']:13.4f}  "
                f"{row['share_correct']:12.0%}" + "  leaped" * row["leaped"]
            )
        lines += ["", "Beliefs are in the true state. An agent is right if she ranks it first."]
        if model.leaped:
            lines.append("Rows marked leaped are approximate.")
        elif model.can_leap and self.rows[-1]["mean_belief"] < 0.99:
            lines.append("This rule learns by a slow power law: try --rounds 1e15 --leap.")
        return "\n".join(lines)
