"""Puts `ml.terms` into templates, and into Python's strings that are made on import.

A template is compiled once for each choice of terms. Its own words are swapped before that, so a
page costs no more, and no value that it shows is touched.
"""

import re
from typing import Any

from django import template
from django.template.loaders import cached
from django.utils.functional import lazy

from ml import terms

register = template.Library()
# For a message that was stored in the usual terms, such as a draft's warning.
register.filter("worded", terms.worded)

worded_lazy = lazy(terms.worded, str)

_TEMPLATE_TAG = r"\{%.*?%\}|\{\{.*?\}\}|\{#.*?#\}"
_MARKUP = re.compile(
    rf"({_TEMPLATE_TAG}|<code\b.*?</code>|(?s:<pre\b.*?</pre>)|<\w(?:{_TEMPLATE_TAG}|[^>])*+>)"
)
_TEMPLATE_TAGS = re.compile(f"({_TEMPLATE_TAG})")
_SHOWN_ATTRIBUTE = re.compile(
    rf'(?<=\s)(?:title|alt|placeholder|aria-label|data-label)="(?:{_TEMPLATE_TAG}|[^"])*+"'
)
# In a template's tag, a string with a capital or a space is for people. Any other is a name.
_STRING = re.compile(r'"[^"]*"')
_FOR_PEOPLE = re.compile(r"[A-Z ]")


class Loader(cached.Loader):
    def cache_key(self, template_name: str, skip: Any = None) -> str:
        return f"{terms.current()} {super().cache_key(template_name, skip)}"

    def get_contents(self, origin: Any) -> str:
        source = super().get_contents(origin)
        return source if terms.current() == terms.USUAL else reworded(source)


def reworded(source: str) -> str:
    return "".join(map(_piece, _MARKUP.split(source)))


def _piece(piece: str) -> str:
    if piece.startswith("<"):
        return _SHOWN_ATTRIBUTE.sub(_attribute, piece)
    if _TEMPLATE_TAGS.fullmatch(piece):
        return _STRING.sub(_string, piece)
    return terms.current().swap(piece)


def _attribute(found: re.Match[str]) -> str:
    return "".join(map(_piece, _TEMPLATE_TAGS.split(found[0])))


def _string(found: re.Match[str]) -> str:
    return terms.current().swap(found[0]) if _FOR_PEOPLE.search(found[0]) else found[0]
