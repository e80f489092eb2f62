"""Patches a library now if it is loaded, or else when it is, so that none is imported for the package's sake."""

from __future__ import annotations

import importlib
import importlib.util
import sys
from collections.abc import Callable, Mapping
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, cast

from ..problems import report

Patch = Callable[[ModuleType], None]

_patched: set[ModuleType] = set()


def on_import(patches: Mapping[str, Patch]) -> None:
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder(patches))
    for name, patch in patches.items():
        if sys.modules.get(name):
            # This waits for another thread that is still importing it.
            _apply(patch, importlib.import_module(name))


def _apply(patch: Patch, module: ModuleType) -> None:
    if module in _patched:
        return
    _patched.add(module)
    try:
        patch(module)
    except Exception as error:
        report(module.__name__, f"Calls through this version of {module.__name__} cannot be recorded: {error!r}")


class _Finder:
    def __init__(self, patches: Mapping[str, Patch]) -> None:
        self._patches = patches
        self._finding: set[str] = set()

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self._patches or name in self._finding:
            return None
        self._finding.add(name)
        try:
            spec: Any = importlib.util.find_spec(name)
        finally:
            self._finding.discard(name)
        if spec is None or spec.loader is None:
            return None
        spec.loader = _Loader(spec.loader, self._patches[name])
        return cast(ModuleSpec, spec)


class _Loader:
    def __init__(self, loader: Any, patch: Patch) -> None:
        self._loader = loader
        self._patch = patch

    def __getattr__(self, name: str) -> object:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        # Readers of a package's files ask its loader, which is to be the real one.
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        _apply(self._patch, module)
