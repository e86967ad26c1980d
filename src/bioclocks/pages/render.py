"""Filling a page's template. All text is escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined


def render(template: str, **values: object) -> str:
    pages = Environment(loader=PackageLoader("bioclocks.pages"), autoescape=True, undefined=StrictUndefined)
    return pages.overlay(trim_blocks=True, lstrip_blocks=True).get_template(template).render(values)
