"""A registered function, with what its decorator and its signature declare."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any, Literal

from harness.core.errors import InputError, unknown
from harness.core.parameters import Parameter, declared_parameters

Kind = Literal["method", "ranker", "embedder", "dataset"]
Task = Literal["modules", "genes"]
Setting = dict[str, Any]

# How many arguments a function of each kind takes by position, and which names the harness fills in.
_POSITIONAL = {"method": 1, "ranker": 2, "embedder": 1, "dataset": 0}
_SUPPLIED = {
    "method": {"seed", "prepared", "k"},
    "ranker": {"seed", "prepared", "negatives"},
    "embedder": {"seed", "prepared"},
    "dataset": {"seed"},
}


@dataclass(frozen=True, eq=False)
class Plugin:
    kind: Kind
    name: str
    function: Callable[..., Any]
    task: Task = "modules"
    grid: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    defaults: Mapping[str, Any] = field(default_factory=dict)
    prepare: Callable[..., Any] | None = None
    explain: Callable[..., Any] | None = None
    programs: Sequence[str] = ()
    suites: Sequence[str] = ()
    planted: bool = False

    @cached_property
    def _own(self) -> dict[str, Parameter]:
        return declared_parameters(self.function, _POSITIONAL[self.kind])

    @cached_property
    def _shared(self) -> dict[str, Parameter]:
        return declared_parameters(self.prepare, 1) if self.prepare else {}

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """What a user may set: the function's parameters and those of ``prepare``."""
        return {
            name: replace(parameter, default=self.defaults.get(name, parameter.default))
            for name, parameter in (self._shared | self._own).items()
            if name not in _SUPPLIED[self.kind]
        }

    @property
    def help(self) -> str:
        """The function's docstring, or else its file's."""
        return inspect.getdoc(self.function) or inspect.cleandoc(self.function.__globals__.get("__doc__") or "")

    def takes(self, name: str) -> bool:
        """Whether the plugin asks for a supplied value: ``seed``, ``k`` or ``negatives``."""
        return name in self._own or name in self._shared

    def convert(self, given: Mapping[str, Any]) -> Setting:
        """The given values, checked and converted, under the parameters' own names."""
        names = {name.lower(): name for name in self.parameters}
        converted = {}
        for spelled, value in given.items():
            name = spelled if spelled in self.parameters else names.get(spelled.lower().replace("-", "_"))
            if name is None:
                raise unknown(f"{self.name} parameter", spelled, list(self.parameters))
            converted[name] = self.parameters[name].convert(value, self.name)
        return converted

    def setting(self, given: Mapping[str, Any] | None = None) -> Setting:
        """A value for every parameter: the given ones, and the defaults of the rest."""
        setting = {name: parameter.default for name, parameter in self.parameters.items()} | self.convert(given or {})
        for name, value in setting.items():
            if value is inspect.Parameter.empty:
                raise InputError(f"{self.name}.{name} has no default. Give it with --set {self.name}.{name}=VALUE.")
        return setting

    def grid_settings(self, given: Mapping[str, Any]) -> list[Setting]:
        """Every point of the declared grid, with the given parameters held fixed."""
        free = {name: values for name, values in self.grid.items() if name not in given}
        return [self.setting({**dict(zip(free, point, strict=True)), **given}) for point in product(*free.values())]

    def shared_setting(self, setting: Mapping[str, Any]) -> Setting:
        """The values that ``prepare`` gets."""
        return {name: value for name, value in setting.items() if name in self._shared}

    def call(self, *args: Any, **values: Any) -> Any:
        """Call the function, with those of the values that its signature names."""
        return self.function(*args, **{name: value for name, value in values.items() if name in self._own})
