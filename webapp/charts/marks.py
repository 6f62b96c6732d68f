"""The colours and shapes that tell a chart's lines apart."""

from webapp.charts.plot import Shape
from webapp.history.models import Rater
from webapp.recordings.models import Task

# Told apart in the common kinds of colour blindness, and none of them red.
COLOURS = ("#14606b", "#a8620a", "#6b4fa3", "#1c2a30", "#2b78c5", "#6f7a1c")
# The cross is kept for what was counted elsewhere.
PLAIN_SHAPES = (Shape.CIRCLE, Shape.SQUARE, Shape.TRIANGLE)
SHAPES = dict(zip(Task, PLAIN_SHAPES, strict=True)) | dict(zip(Rater, PLAIN_SHAPES, strict=True))
