"""Two changes to the way Numba compiles. They use its private parts, and change no result."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from numba.core import config
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Fragment(JITCodeLibrary):
    """Code for callers to link in. It is never loaded, so it has no environment to set."""

    codegen: Any = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Whole(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        # Numba holds its compiler's lock here, so no other function sees the setting.
        settings = vars(config)
        before, settings["SLP_VECTORIZE"] = settings["SLP_VECTORIZE"], True
        try:
            super()._optimize_final_module()  # type: ignore[no-untyped-call]
        finally:
            settings["SLP_VECTORIZE"] = before


class _CompilerInto(Compiler):
    library: Any

    def compile_extra(self, func: Callable[..., Any]) -> Any:
        self.state.library = self.library(self.state.targetctx.codegen(), func.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(func)  # type: ignore[no-untyped-call]


class FragmentCompiler(_CompilerInto):
    """For a function that only compiled code calls.

    Numba would optimise it and turn it into machine code, and then do both again inside each
    caller. Here that is done once, for the outermost caller, which halves the wait.
    """

    library = _Fragment


class EntryCompiler(_CompilerInto):
    """For a function that Python calls. Its unrolled loops over states become vector operations."""

    library = _Whole
