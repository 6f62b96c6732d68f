import html
import re

from django.utils.html import strip_tags


def text_of(response):
    """A page as its reader sees it."""
    assert response.status_code == 200
    spaced = re.sub(r"(</(dt|h2|p|td|th)>|<br>|<span>)", r" \1", response.text)
    return " ".join(html.unescape(strip_tags(spaced)).split())
