"""Results as the figures need them, from a sweep or from `mesa.batch_run`."""

import warnings
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

import networkx as nx
import numpy as np
import pandas as pd
import scipy.sparse as sp

from ...agents import Rule
from ...common.errors import InputError
from ...common.words import suggest
from ...experiments.sweep.replaying import Archive
from ...experiments.sweep.results import load_results
from ...model import Network, SocialLearningModel
from ...model.arguments import MODEL_ARGUMENTS

type ResultsLike = Results | pd.DataFrame | Sequence[Mapping[str, Any]] | str | Path
type Names = str | Sequence[str]

BOOKKEEPING = {"RunId", "iteration", "Step", "replicate", "rng", "seed"}
MEASURES = {
    "mean_belief": "Mean belief in the truth",
    "min_belief": "Lowest belief in the truth",
    "share_correct": "Share of agents who rank the truth first",
    "mean_error": "Mean belief in wrong states",
    "mean_log_odds": "Mean log-odds of the truth",
    "min_log_odds": "Lowest log-odds of the truth",
    "bits_sent": "Bits sent along each edge",
    "belief": "Belief in the truth",
    "error": "Belief in wrong states",
}
LONGEST_LABEL = 32


@dataclass(frozen=True)
class Results:
    """Rows in which a graph, a table or the like has given way to a label for it."""

    rows: pd.DataFrame
    arguments: list[str]
    labelled: dict[str, dict[str, Any]]
    archive: Archive | None
    # In a panel: the rows of the whole figure, so that all panels agree on colours and ticks,
    # and the arguments that tell the panels apart.
    whole: pd.DataFrame | None = None
    over: Sequence[str] = ()

    @classmethod
    def of(cls, source: ResultsLike) -> "Results":
        if isinstance(source, Results):
            return source
        frame = load_results(source) if isinstance(source, str | Path) else source
        rows = frame.copy(deep=False) if isinstance(frame, pd.DataFrame) else pd.DataFrame(frame)
        if rows.empty:
            raise InputError("results has no rows to draw.")
        if not {"round", "seed"} <= set(rows):
            raise InputError(
                "results needs the columns round and seed. Pass what load_results or "
                "mesa.batch_run returned."
            )
        if {"AgentID", "RunId"} <= set(rows):
            rows = rows.drop_duplicates(["RunId", "round"])
        # Both sources put a run's arguments before the model's own columns.
        leading = set(rows.columns[: list(rows).index("round")]) - BOOKKEEPING - set(MEASURES)
        arguments = [name for name in rows.columns if name in leading | MODEL_ARGUMENTS - {"rng"}]
        labelled = {}
        for name in arguments:
            if rows[name].dtype == object or rows[name].hasnans:
                rows[name], labelled[name] = _labelled(rows[name])
        folder = rows.attrs.get("folder")
        return cls(rows, arguments, labelled, None if folder is None else Archive(folder))

    @property
    def _figure_rows(self) -> pd.DataFrame:
        return self.rows if self.whole is None else self.whole

    @cached_property
    def varied(self) -> list[str]:
        """The arguments that take several values, with the rule first."""
        free = [name for name in self.arguments if name not in self.over]
        names = [name for name in free if len(self.levels(name)) > 1]
        return sorted(names, key=lambda name: name != "rule")

    def names(self, given: Names | None, argument: str) -> list[str]:
        """Columns that a caller asks for; by default those of all the varied arguments."""
        if given is None:
            return self.varied
        names = [given] if isinstance(given, str) else list(given)
        for name in names:
            if name not in self.rows:
                raise InputError(
                    f"{argument}: the results have no column {name!r}."
                    f"{suggest(name, self.rows.columns)} They have {', '.join(self.rows.columns)}."
                )
        return names

    def measure(self, column: str) -> str:
        """The axis label of a column of numbers."""
        self.names(column, "column")
        if not pd.api.types.is_numeric_dtype(self.rows[column]):
            raise InputError(
                f"column: {column!r} does not hold numbers. Choose a column such as mean_belief."
            )
        if self.rows[column].isna().any():
            warnings.warn(f"Some rows have no {column}, and are left out.", stacklevel=3)
        return MEASURES.get(column, column)

    def levels(self, name: str) -> list[Any]:
        """Numbers in rising order, and anything else in the order of the sweep."""
        values = self._figure_rows[name].unique().tolist()
        return sorted(values) if pd.api.types.is_numeric_dtype(self.rows[name]) else list(values)

    def keys(self, by: Sequence[str]) -> list[tuple[Any, ...]]:
        """The combinations of `by` that occur, in the order of their levels."""
        if not by:
            return [()]
        ranks = [{value: at for at, value in enumerate(self.levels(name))} for name in by]
        found = self._figure_rows[list(by)].drop_duplicates().itertuples(index=False, name=None)
        return sorted(found, key=lambda key: [r[v] for r, v in zip(ranks, key, strict=True)])

    def groups(self, by: Sequence[str]) -> Iterator[tuple[tuple[Any, ...], Self]]:
        for key in self.keys(by):
            keep = np.ones(len(self.rows), bool)
            for name, value in zip(by, key, strict=True):
                keep &= (self.rows[name] == value).to_numpy()
            if keep.any():
                yield key, replace(self, rows=self.rows[keep]) if by else self

    def panels(self, over: Sequence[str]) -> Iterator[tuple[tuple[Any, ...], Self]]:
        for key, group in self.groups(over):
            yield key, replace(group, whole=self.rows, over=over)

    def where(self, keep: "pd.Series[bool]") -> Self:
        return replace(self, rows=self.rows[keep])

    def final(self) -> Self:
        """Each combination's last round."""
        rounds = self.rows["round"]
        if not self.varied:
            return self.where(rounds == rounds.max())
        last = self.rows.groupby(self.varied, observed=True)["round"].transform("max")
        return self.where(rounds == last)

    def caption(self, estimate: str, interval_from: float = 2) -> str:
        """How many runs stand behind each estimate, and whether they are approximate."""
        runs = self.final().rows.groupby(self.varied or "round", observed=True)["seed"].nunique()
        least, most = runs.min(), runs.max()
        count = f"{most:,}" if least == most else f"{least:,} to {most:,}"
        interval = " and 95% interval" if most >= interval_from else ""
        text = f"{estimate}{interval} of {count} runs" if most > 1 else "one run"
        leaped = "leaped" in self.rows and self.rows["leaped"].any()
        return text + (", leaping (approximate)" if leaped else "")

    def only_rule(self, name: str) -> bool:
        if "rule" in self.rows:
            return bool((self.rows["rule"] == name).all())
        return self.rebuild(self.first_rows(1)[0]).rule.name == name

    def first_rows(self, most: int) -> list[dict[Hashable, Any]]:
        """The last row of each of the first few runs, with its arguments as they were given."""
        rows = self.final().rows.drop_duplicates([*self.varied, "seed"]).head(most)
        return [
            row | {name: values[row[name]] for name, values in self.labelled.items()}
            for row in rows.to_dict("records")
        ]

    def rebuild(self, row: Mapping[Any, Any]) -> SocialLearningModel:
        """The model of a row, before its first round."""
        if self.archive is not None:
            return self.archive.rebuild(row)
        if "RunId" not in self.rows or not set(self.arguments) <= MODEL_ARGUMENTS:
            raise InputError(
                "These rows do not say which society they came from. Use the rows that "
                "load_results gives for one folder, or those that mesa.batch_run gives for "
                "SocialLearningModel."
            )
        return SocialLearningModel(**{name: row[name] for name in self.arguments}, rng=row["seed"])


def _labelled(column: "pd.Series[Any]") -> tuple["pd.Categorical[Any]", dict[str, Any]]:
    """Short labels for values that cannot be grouped as they are, and the value of each label."""
    cells = column.astype(object).where(column.notna(), None).tolist()
    objects = {id(cell): cell for cell in cells}
    digests = {key: sha256(repr(_content(cell)).encode()).digest() for key, cell in objects.items()}
    values = {digests[key]: cell for key, cell in objects.items()}
    texts = ["default" if value is None else _name(value) for value in values.values()]
    uses = Counter(texts)
    labels = {
        digest: text if uses[text] == 1 and len(text) <= LONGEST_LABEL else f"#{number}"
        for number, (digest, text) in enumerate(zip(values, texts, strict=True), 1)
    }
    column_labels = pd.Categorical([labels[digests[id(c)]] for c in cells], list(labels.values()))
    return column_labels, {labels[digest]: value for digest, value in values.items()}


def _name(value: Any) -> str:
    return value.__name__ if isinstance(value, type) else str(getattr(value, "name", "") or value)


def _content(value: Any) -> Any:
    """What tells two values apart. Each worker process sends back its own copy of an argument."""
    if isinstance(value, nx.Graph):
        return nx.to_dict_of_dicts(value)
    if sp.issparse(value):
        return _content(sp.find(value))
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: _content(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_content(item) for item in value]
    if isinstance(value, Network):
        return value.nodes, _content(value.adjacency)
    if isinstance(value, Rule):
        return vars(value)
    return value
