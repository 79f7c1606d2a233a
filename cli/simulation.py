"""One run from the command line: its progress, its rows and its summary."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from ..common.atomic import replacing
from ..common.errors import InputError, whole_number
from ..common.probabilities import TARGET, log_odds_of
from ..common.spreadsheet import csv_text
from ..model import SocialLearningModel, evenly_spaced_rounds, log_spaced_rounds
from ..model.first_launch import compile_built_ins
from ..model.pace import refuse_if_slow, rounds_in_a_moment

if TYPE_CHECKING:
    from ..inference.recording import Recorder

MOST_LINES = 8


class Simulation:
    def __init__(
        self,
        model: SocialLearningModel,
        last: int,
        leap: bool,
        per_agent: bool,
        every: int | None,
        belief: float | None,
    ) -> None:
        self.model, self.leap, self.per_agent = model, leap, per_agent
        self.belief = TARGET if belief is None else belief
        self.log_odds = log_odds_of(self.belief)
        whole_number(last, "rounds", 1, model.last_playable_round)
        stops = log_spaced_rounds(last) if every is None else evenly_spaced_rounds(last, every)
        self.stops = [stop for stop in stops if stop > model.round]
        if not self.stops:
            raise InputError(
                f"--rounds must be greater than the checkpoint's round, {model.round:,}."
            )
        if leap:
            model.leap(model.round)  # refuses at once what cannot leap
        self.rows: list[dict[str, Any]] = []
        self.beliefs: list[Any] = []
        self.truth_at: dict[int, int] = {}
        self.batch = rounds_in_a_moment(model)
        self.recorder: Recorder | None = None
        if model.engine.prepared.is_built_in:
            compile_built_ins()

    def record_declarations(self) -> None:
        from ..inference.recording import Recorder

        self.recorder = Recorder(self.model, self.stops[-1])

    def refuse_if_slow(self) -> None:
        remedy = (
            "Add --leap to approximate them quickly"
            if self.model.can_leap
            else f"{self.model.why_no_leap()}. Ask for fewer rounds"
        )
        rounds = self.stops[-1] - self.model.round
        refuse_if_slow(self.model, rounds, f"{remedy}, or add --exact to simulate them all.")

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
                        (self.recorder or model).advance(rounds)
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
        self.truth_at[self.model.round] = self.model.true_state
        self.rows.append(self.model.summary())

    def write_csv(self, path: Path) -> None:
        table = pd.DataFrame(self.rows)
        if self.per_agent:
            columns = [f"belief_{state}" for state in self.model.states]
            agents = pd.DataFrame(np.concatenate(self.beliefs), columns=columns)
            nodes = pd.DataFrame({"node": pd.Series(self.model.nodes, dtype=object)})
            table = table.merge(nodes, how="cross").join(agents)
        _write_table(table, path)

    def write_declarations(self, path: Path) -> None:
        assert self.recorder
        _write_table(self.recorder.table(), path)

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
            truth = self.truth_at[row["round"]]
            lines.append(
                f"{_shown(row['round']):>12}  {row['mean_belief']:11.4f}  "
                f"{row['min_belief']:13.4f}  "
                f"{row['share_correct']:12.0%}"
                + "  leaped" * row["leaped"]
                + f"  (the true state was {model.states[truth]!r})" * (truth != model.true_state)
            )
        lines += [
            "",
            "The table shows beliefs in the true state. "
            "An agent is right if she ranks that state first.",
        ]
        reached = (row["round"] for row in self.rows if row["min_log_odds"] > self.log_odds)
        who = "All agents who are not stubborn" if (society.stubborn >= 0).any() else "All agents"
        if first := next(reached, None):
            lines.append(f"{who} were above {100 * self.belief:g}% by round {_shown(first)}.")
        else:
            lines.append(f"In no recorded round were {who.lower()} above {100 * self.belief:g}%.")
        if model.leaped:
            lines.append("The rows marked leaped are approximate.")
        elif (
            model.can_leap
            and model.rule.name == "belief-samples"
            and not (first or society.options)
        ):
            lines.append("This rule learns slowly, by a power law. Try --rounds 1e15 --leap.")
        return "\n".join(lines)


def _write_table(table: pd.DataFrame, path: Path) -> None:
    with replacing(path) as file:
        file.write(csv_text(table).encode())


def _shown(round_number: int) -> str:
    return f"{round_number:,}" if round_number < 10**9 else f"{round_number:.4g}"
