"""What the patient may be asked to do, and what the screen then shows."""

from dataclasses import dataclass

from ml.reading.passages import PASSAGES, Passage
from webapp.recordings.models import Task


@dataclass(frozen=True, slots=True)
class Activity:
    label: str
    task: Task
    passage: Passage | None = None


ACTIVITIES: dict[str, Activity] = {
    Task.CONVERSATION: Activity("Conversation", Task.CONVERSATION),
    "picture": Activity("Monologue about a picture", Task.MONOLOGUE),
    Task.MONOLOGUE: Activity("Monologue on any topic", Task.MONOLOGUE),
    **{
        each.slug: Activity(f"Reading: {each.title} ({each.audience})", Task.READING, each)
        for each in PASSAGES
    },
    Task.READING: Activity("Reading something else", Task.READING),
}
