"""Self-contained pages from the templates, in which every value is escaped unless it is ``Markup``."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined


@cache
def _environment() -> Environment:
    return Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def render(template: str, **values: Any) -> str:
    """Fill a template. One that extends base.html is given a ``title``, and fills the block ``content``.

    >>> "<h1>a &lt; b</h1>" in render("base.html", title="a < b")
    True
    """
    return _environment().get_template(template).render(**values)
