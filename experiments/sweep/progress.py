"""The progress bar of a sweep."""

from typing import Any

from tqdm.auto import tqdm


def progress_bar(label: str, total: int, done: int, show: bool, delay: float = 0) -> "tqdm[Any]":
    return tqdm(
        desc=label,
        total=total,
        initial=done,
        disable=not show,
        delay=delay,
        mininterval=0.5,
        miniters=0,
        smoothing=0,
        bar_format="{l_bar}{bar}| {n:,}/{total:,} [{elapsed} so far, {remaining} left{postfix}]",
    )
