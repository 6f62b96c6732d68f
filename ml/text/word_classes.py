"""The closed classes of English words that decide whether a spelling can be a disfluency."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


SUBJECTS = _words(
    "i you he she it we they i'm you're he's she's it's we're they're i've you've we've they've "
    "i'll you'll he'll she'll we'll they'll i'd you'd he'd she'd we'd they'd that's there's"
)
BE = _words("am is are was were be been i'm you're he's she's it's we're they're that's")
AUXILIARIES = _words(
    "do does did don't doesn't didn't would wouldn't will won't can can't could couldn't shall "
    "should may might must have has had"
)
DETERMINERS = _words("a an the this that these those my your his her its our their some any no")
PREPOSITIONS = _words(
    "about after around as at before by down for from in into of off on out over to under up with"
)
CONJUNCTIONS = _words("and but or so because cause if when then while until")
QUESTION_WORDS = _words("what who where why how which when whether")
FUNCTION_WORDS = (
    SUBJECTS | BE | AUXILIARIES | DETERMINERS | PREPOSITIONS | CONJUNCTIONS | QUESTION_WORDS
) | _words("me him us them not all also again always just too here there than now yes oh hi go")

DIGITS = _words("zero oh nought one two three four five six seven eight nine")
NUMBERS = DIGITS | _words(
    "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty "
    "thirty forty fifty sixty seventy eighty ninety hundred thousand million billion point"
)
# After these, digits are a number and a letter is a name.
NUMBER_CUES = _words(
    "number room dial call called calling ring rang code pin phone flat apartment bus route "
    "flight extension score channel gate platform double triple"
)
LETTER_CUES = _words(
    "letter letters plan vitamin grade class group section option type row block capital "
    "mister missus miss doctor spelled spelt spell"
)

# Doubled for emphasis, as an answer, or as one word of the nursery.
EMPHATIC = _words(
    "very really many much far long big little tiny teeny huge great super quite ever never way "
    "yes yeah yep yup no nope okay ok oh mhm uh-huh mm-hmm hey"
)
REDUPLICATED = _words(
    "bye night nighty ha haha hee ho choo boo knock woof quack moo baa meow oink tweet beep honk "
    "tut yum yo pom tick tock ding bang boom blah la cha hush chop hip twinkle vroom ribbit "
    "cluck neigh pee poo wee din hear bora walla bon dum nom ring"
)
# Doubled for emphasis by some speakers and in a stutter by others, so the tagger decides.
SOMETIMES_EMPHATIC = _words(
    "right sure please sorry hello thanks exactly absolutely definitely wow"
)
# A clause follows these, and may open with the word that ended the last one.
TAKES_CLAUSE = _words(
    "know knew knows think thinks thought say says said believe believed hope hoped feel felt "
    "realise realised realize realized mean means meant see saw heard guess sure true clear "
    "fact notice noticed remember remembered understand found"
)
TAKES_TWO_OBJECTS = _words(
    "give gave gives given giving tell told tells telling show showed shows ask asked hand handed "
    "bring brought buy bought promise promised assure send sent read made make get got"
)
SHORT_NAMES = _words("al ed jo ma pa mo di vi ty cy")
# Common starts of words, which the dictionary lists with endings as if they were words.
PREFIXES = _words("com con par pro")
# Everyday words that take no regular ending.
UNINFLECTED = _words(
    "ate sat ran met won got saw fed led hid lit bit dug put let set cut hit men came gave made "
    "took went said told kept lost left fell felt held sent sang rang wore two ten six one few "
    "per very only much many each both such done away yet due once ago seen upon feet meat paid "
    "knew gone shot busy none sold mice noon tea soul lazy tiny path goal desk"
)
