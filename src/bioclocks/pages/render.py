"""Filling a page's template. All text is escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined

LOADER = PackageLoader("bioclocks.pages")


def environment() -> Environment:
    return Environment(
        loader=LOADER, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )


def render(template: str, **values: object) -> str:
    return environment().get_template(template).render(values)
