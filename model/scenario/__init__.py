"""Scenario files: one TOML file that describes a whole society."""

from .documents import Schema, parse_toml, read_toml, validate
from .loading import (
    Scenario,
    checked_table,
    load_scenario,
    open_scenario,
    scenario_arguments,
    scenario_files,
)
from .writing import scenario_text

__all__ = [
    "Scenario",
    "Schema",
    "checked_table",
    "load_scenario",
    "open_scenario",
    "parse_toml",
    "read_toml",
    "scenario_arguments",
    "scenario_files",
    "scenario_text",
    "validate",
]
