"""What a family is asked to record, by the speaker's age."""

from dataclasses import dataclass, replace

from ml.reading.passages import PASSAGES, Passage
from webapp.core.terms import worded_lazy
from webapp.recordings.models import Task

# Room for a slow reader, and an end to a recording that nobody remembered to stop.
LONGEST_SECONDS = 15 * 60


@dataclass(frozen=True, slots=True)
class Activity:
    slug: str
    title: str
    task: Task
    tips: tuple[str, ...]
    passage: Passage | None = None
    has_picture: bool = False
    topics: tuple[str, ...] = ()
    takes_file: bool = False
    is_file_only: bool = False
    # How many speak, where the task says so. A parent may or may not help with the others.
    people: int | None = None


PLAY = Activity(
    "play",
    "Play together",
    Task.CONVERSATION,
    (
        "Pick something quiet that your child loves, such as figures, dolls or drawing.",
        "Put the phone close to your child, and turn off the TV.",
        "Let your child lead and do most of the talking. Aim for 5 to 10 minutes.",
    ),
    takes_file=True,
    people=2,
)
CHAT = Activity(
    "chat",
    "Have a chat",
    Task.CONVERSATION,
    (
        "Sit somewhere quiet, with the phone close to the speaker.",
        "Ask open questions, and wait for the whole answer. Aim for about 5 minutes.",
    ),
    topics=(
        "Tell me about the best day you have had.",
        "How do you play your favourite game?",
        "What happens in a film or book that you like?",
    ),
    takes_file=True,
    people=2,
)
SHARED_PICTURE = Activity(
    "picture",
    "Look at a picture together",
    Task.CONVERSATION,
    (
        "Ask “What is happening here?” and “What will happen next?”",
        "Give plenty of time to answer. Aim for about 3 minutes.",
    ),
    has_picture=True,
    people=2,
)
PICTURE = Activity(
    "story",
    "Tell a story about a picture",
    Task.MONOLOGUE,
    (
        "Say what is happening, what came before, and what will happen next.",
        "Talk in your usual way, for about 3 minutes.",
    ),
    has_picture=True,
)
TOPIC = Activity(
    "topic",
    "Talk about a topic",
    Task.MONOLOGUE,
    (
        "Pick a topic below, and move to another if you run out.",
        worded_lazy(
            "Talk in your usual way, for about 3 minutes. There is no need to hide a stutter."
        ),
    ),
    topics=(
        "An ordinary day, from waking up to going to bed",
        "Something that you know how to do, step by step",
        "A trip that you remember, or one that you would like to take",
    ),
)
READING = Activity(
    "reading",
    "Read aloud",
    Task.READING,
    (
        "Read at your usual pace, starting after the title. If you slip, just carry on.",
        "Skip this if reading it would be too hard.",
    ),
)
VIDEO = Activity(
    "video",
    "Send a video from home",
    Task.CONVERSATION,
    (
        "A video of everyday talk is very useful, most of all one that shows what worries you.",
        "A few minutes is plenty. Use Wi-Fi if you can, since videos are large.",
    ),
    takes_file=True,
    is_file_only=True,
)

_PASSAGES = {passage.audience: replace(READING, passage=passage) for passage in PASSAGES}
# From each age in years. Reading starts at 8, when few children still sound words out.
_BY_AGE = (
    (16, (TOPIC, _PASSAGES["Adult"])),
    (11, (TOPIC, _PASSAGES["Older child"])),
    (8, (PICTURE, _PASSAGES["Young reader"])),
    (6, (CHAT, SHARED_PICTURE)),
    (0, (PLAY, SHARED_PICTURE)),
)


def guided(age_months: int | None) -> tuple[Activity, ...]:
    if age_months is None:
        return (CHAT, PICTURE)
    return next(activities for years, activities in _BY_AGE if age_months >= 12 * years)


def offered(age_months: int | None) -> tuple[Activity, ...]:
    return (*guided(age_months), VIDEO)


def every(age_months: int | None) -> tuple[Activity, ...]:
    """Also those for another age, since a birthday may fall between recording and sending."""
    return tuple(dict.fromkeys((*offered(age_months), PLAY, CHAT, SHARED_PICTURE, PICTURE, TOPIC)))


def find(slug: str, age_months: int | None) -> Activity | None:
    return next((activity for activity in every(age_months) if activity.slug == slug), None)
