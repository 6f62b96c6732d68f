from django import template

from webapp.review.standing import standing_of

register = template.Library()
register.simple_tag(standing_of)
