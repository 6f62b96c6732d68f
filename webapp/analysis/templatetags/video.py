from django import template

from webapp.analysis import video

register = template.Library()
register.simple_tag(video.state_of, name="video_state")
