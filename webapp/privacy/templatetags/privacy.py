from django import template

from webapp.privacy import consent

register = template.Library()
register.filter(consent.has_refused_recording)
