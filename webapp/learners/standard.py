"""The test that comes with Hearken. It asks for about five minutes of a candidate's own words."""

from webapp.learners.sections import Section

TITLE = "General English speaking test"

# The section, the text, and the seconds to think and to answer.
QUESTIONS = (
    (Section.SHORT, "Where do you live, and what do you like about the place?", 5, 15),
    (Section.SHORT, "What do you usually do at the weekend?", 5, 15),
    (Section.SHORT, "What food do you like best, and who cooks it?", 5, 15),
    (Section.SHORT, "Why are you learning English?", 5, 15),
    (Section.READING, "The library opens at nine and closes early on Thursday.", 10, 15),
    (Section.READING, "Please bring a warm jacket, because the weather may change.", 10, 15),
    (Section.READING, "My brother thought the journey would take three hours.", 10, 15),
    (Section.READING, "Would you rather walk to the village or wait for the bus?", 10, 15),
    (Section.READING, "She usually buys fresh vegetables at the market.", 10, 15),
    (Section.READING, "We enjoyed the film, although it was longer than we expected.", 10, 15),
    (
        Section.FREE,
        "Talk about a trip or a holiday that you remember well. Say where you went, who went "
        "with you, and what happened there.",
        30,
        60,
    ),
    (
        Section.FREE,
        "Describe a person who is important to you, such as a friend, a teacher or someone in "
        "your family. Say what they are like, and what you do together.",
        30,
        60,
    ),
    (
        Section.FREE,
        "Is it better to live in a big city or in the countryside? Compare life in the two "
        "places, and give reasons for your choice.",
        30,
        60,
    ),
    (
        Section.FREE,
        "A friend is coming to your town for one day. Tell them which places to visit, and "
        "where to eat.",
        15,
        30,
    ),
    (
        Section.FREE,
        "Talk about your plans for work or study. What would you like to be doing in five years?",
        15,
        30,
    ),
)
