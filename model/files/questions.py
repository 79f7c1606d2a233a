"""What a reader asks when a file could mean more than one network."""

import json
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...common.errors import InputError
from ...common.words import quote, some_of

_MOST_LISTED = 30


@dataclass(frozen=True)
class Column:
    """A column of a table, with a few of its values.

    `key` is its value for the options `source`, `target` and `weight`: its name, or its number
    from 1.
    """

    key: str | int
    name: str
    samples: tuple[str, ...]


@dataclass(frozen=True)
class Choice:
    """An answer in words, and the reading options that give it."""

    label: str
    options: dict[str, Any]


class Question(InputError):  # noqa: N818
    """The error for a file that could mean more than one network.

    Printed, it lists the columns and the possible answers, each with the option that gives it.

    Attributes:
        text: The question. Like the labels of the choices, it names no option or flag.
        choices: The possible answers.
        suggested: The most likely of the choices, or None. It is never chosen automatically.
        columns: The table's columns, if they help to answer.
    """

    def __init__(
        self,
        text: str,
        choices: Sequence[Choice],
        suggested: Choice | None = None,
        columns: Sequence[Column] = (),
    ) -> None:
        super().__init__(text, choices, suggested, columns)
        self.text, self.choices = text, tuple(choices)
        self.suggested, self.columns = suggested, tuple(columns)
        self.file = ""

    @property
    def option(self) -> str:
        """The option in question. A choice may set others with it."""
        return next(iter(self.choices[0].options))

    def __str__(self) -> str:
        lines = [f"{self.file}: {self.text}" if self.file else self.text]
        for column in self.columns[:_MOST_LISTED]:
            name = quote(column.name) if column.name else column.key
            lines.append(f"  column {name}: {', '.join(map(quote, column.samples)) or 'empty'}")
        for choice in self.choices[:_MOST_LISTED]:
            said = " and ".join(spelt(*option) for option in choice.options.items())
            hint = " (most likely)" if choice is self.suggested else ""
            lines.append(f"  - {choice.label}{hint}: {said}")
        return "\n".join(lines)


def ask(text: str, option: str, answers: Mapping[str, Any], suggest: bool = True) -> Question:
    """A question about one option, with {label: value}. The likeliest comes first."""
    choices = [Choice(label, {option: value}) for label, value in answers.items()]
    return Question(text, choices, choices[0] if suggest else None)


def ask_if_nobody(names: list[str], why: str, likely: bool = True) -> Question:
    answers = [("Leave them out", names), ("They are agents", [])]
    text = f"{why}: {some_of(names)}. Are they agents?"
    return ask(text, "missing", dict(answers if likely else answers[::-1]))


def ask_for_weights(
    candidates: list[int],
    columns: Sequence[Column],
    doubt: str,
    optional: bool = True,
    likely: bool = True,
) -> Question:
    """`candidates` are positions in `columns`. Unless `likely`, no weights are suggested."""
    labels = {
        k: quote(columns[k].name) if columns[k].name else f"column {k + 1}" for k in candidates
    }
    choices = [
        Choice(f"The numbers in {labels[k]}", {"weight": columns[k].key}) for k in candidates
    ]
    choices += [Choice("None: every edge has weight 1", {"unweighted": True})] * optional
    text = f"{some_of(labels.values(), show=str)} {doubt}. Which are the weights?"
    return Question(text, choices, choices[0 if likely else -1], columns)


def spelt(name: str, value: object) -> str:
    """An option as Python and the command line spell it: `layout="matrix" (--layout matrix)`."""
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return f"{name}={value} (--{'' if value else 'no-'}{flag})"
    words = [str(word) for word in (value if isinstance(value, list) else [value])] or [""]
    flags = (f"--{flag}{'=' if word[:1] == '-' else ' '}{_for_shell(word)}" for word in words)
    return f"{name}={json.dumps(value, ensure_ascii=False)} ({' '.join(flags)})"


def _for_shell(word: str) -> str:
    if re.fullmatch(r"[\w-]+", word):
        return word
    # Double quotes also work on Windows, but a POSIX shell expands some marks within them.
    return shlex.quote(word) if re.search(r'["$`\\!]', word) else f'"{word}"'
