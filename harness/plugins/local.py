"""Imports a plugin file that is not installed."""

import sys
from hashlib import sha256
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

PREFIX = "harness_local_"


def import_file(path: Path, name: str | None = None) -> ModuleType:
    """The module of a file, as the file is now. It may import the files beside it, as a script may."""
    path = path.resolve()
    source = path.read_bytes()
    name = name or PREFIX + sha256(bytes(path) + source).hexdigest()[:16]
    if name in sys.modules:
        return sys.modules[name]
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # Last, so that a plugin called igraph.py hides no library.
    spec = spec_from_file_location(name, path)
    assert spec is not None
    sys.modules[name] = module = module_from_spec(spec)
    try:
        # From the source, since cached bytecode misses an edit of the same length within the same second.
        exec(compile(source, path, "exec"), vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    return module
