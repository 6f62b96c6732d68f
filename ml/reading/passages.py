"""Passages to read aloud, written for Hearken. They are not standardised and have no norms.

Each has over 300 syllables, begins words with a wide range of sounds, and doubles no word, so
that every repetition heard is the reader's own.
"""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Passage:
    slug: str
    title: str
    audience: str
    text: str


def _paragraphs(*paragraphs: str) -> str:
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)


PASSAGES = (
    Passage(
        "the-red-boot",
        "The Red Boot",
        "Young reader",
        _paragraphs(
            """Meg had two red boots. She wore them to school, to the shops, and once to bed. But
            one wet morning, she could only find the left one.""",
            """She looked under the chair. She looked behind the door. She even looked in the
            bath. Then she went to ask her big brother, Jack.""",
            """"Have you seen my boot?" said Meg.""",
            """"No," said Jack. "Maybe it got tired of you and went for a walk."
            Meg did not think that was very funny.""",
            """Just then, Dad called from the garden. "Come and see this," he said. "Do not make a
            sound." Meg had to hop all the way down the path. She went past the apple tree and
            around the little pond. There, next to the shed, was her boot. It was lying on its
            side in the long grass.""",
            """Meg bent down to pick it up, but the boot gave a tiny sneeze. She put her head on
            the ground and peeped inside. First she saw a pink nose. Next she saw two green eyes.
            It was a kitten, as thin as a stick and as yellow as butter.""",
            """"He must have come in to get out of the rain," said Dad.""",
            """Jack ran for a towel, and Meg got a dish of water and a bit of fish. The kitten ate
            every bit. They asked at each house in the street, but nobody had lost a cat. So Dad
            said he could stay.""",
            """Now the kitten has a soft basket by the window. He has a ball, a bell and a toy
            zebra. But can you guess where he sleeps at night? Meg does not mind. Her new boots
            are blue.""",
        ),
    ),
    Passage(
        "the-night-the-lights-went-out",
        "The Night the Lights Went Out",
        "Older child",
        _paragraphs(
            """The storm reached our village just after dinner. Thunder shook the windows, the
            television went blank, and every lamp in the house died at once. My sister cheered,
            because she had not started her homework.""",
            """Grandpa was delighted too. He dug through the kitchen drawer until he found three
            candles and a box of matches. We played cards, and he cheated so badly that even the
            dog looked ashamed. By nine the wind had dropped, but the power was still off.""",
            """"Zip up your jackets," he said. "There is something you ought to see."
            We followed him along the muddy lane and climbed the hill behind the farm. Usually
            the town paints the whole sky a dull orange. That night there was no glow at all. When
            the last cloud slid away, I forgot about my freezing feet. Thousands of stars hung
            above us, with a pale ribbon running right through the middle.""",
            """Grandpa explained that the ribbon was our own galaxy, seen from inside. Some of
            that light, he told us, had begun its journey before anyone built a castle or sailed
            around the world. It had crossed all that empty space, year after year, only to land
            in my eyes. It seemed rude to blink.""",
            """Slowly, other people came up the path. Somebody brought blankets, and the baker
            passed around a bag of warm rolls. Nobody spoke above a whisper. Near midnight the
            street lamps flickered back to life, and the entire hillside groaned. We have asked
            the electric company to do it again next summer. So far, they have not replied.""",
        ),
    ),
    Passage(
        "the-repair-shop",
        "The Repair Shop",
        "Adult",
        _paragraphs(
            """On the first Saturday of each month, the old ferry terminal becomes a repair shop.
            Volunteers unfold their tables beneath the departure board, and by ten the line
            stretches out to the harbour wall. People bring toasters, bicycles, jammed zippers
            and chairs with three good legs. Nothing is for sale, and nobody is charged. The only
            rule is that you must stay and watch.""",
            """Most faults turn out to be surprisingly modest. A wire has worked loose, or a gear
            is clogged with years of dust. The real difficulty is getting inside, since modern
            gadgets are often glued shut, as though they had something to hide. A retired
            engineer, who once looked after the ships, opens them with a guitar pick and
            enormous patience.""",
            """While she works, the owners talk. A young father explains that the radio stood in
            his grandmother's kitchen. A nurse admits that she could easily afford another clock,
            but doubts she would sleep without this one's uneven tick. Hardly anybody mentions
            money. Value, it seems, gathers on ordinary things gradually, like moss on a
            gate.""",
            """Not everything can be saved. Perhaps a third of the objects go home exactly as they
            arrived, and yet their owners rarely look disappointed. They have seen how the thing
            was made, and they know why it stopped. For the rest, there is a small ceremony.
            Whenever a motor hums or a lamp shines again, someone rings the brass bell that used
            to announce the boats, and the whole room pauses to applaud.""",
        ),
    ),
)
