import secrets

from django import template
from django.template.defaulttags import CsrfTokenNode
from django.utils.html import format_html

from webapp.core.submissions import KEY_FIELD

register = template.Library()


@register.simple_tag(takes_context=True)
def csrf_token(context: template.Context) -> str:
    """Stands in for Django's tag, which no form can do without, so that none lacks a key."""
    token, key = CsrfTokenNode().render(context), secrets.token_urlsafe(24)
    return format_html('{}<input type="hidden" name="{}" value="{}">', token, KEY_FIELD, key)
