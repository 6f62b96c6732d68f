"""From a learner's answers to their grades. Models load when first needed, and once."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ml.audio.probe import probe
from ml.formats.transcript import is_transcript
from ml.grading.feedback import on_grammar
from ml.grading.folder import PACKAGED_GRADER, GraderFolder
from ml.grading.joining import NO_MARKS, join
from ml.grading.language.scale import OFF_TOPIC_BELOW
from ml.grading.types import Answer, Grade, ReferralReason, Response
from ml.grading.written import written_response
from ml.pipeline import Analyser
from ml.reading.miscues import passage_words
from ml.text.lexicon import FILLERS
from ml.types import InputError, Progress

if TYPE_CHECKING:
    from ml.grading.language.examiner import Examiner
    from ml.grading.scorer import Scorer

# Twice a whole interview.
MAX_ANSWER_MINUTES = 30
MAX_PROMPT_CHARACTERS = 5_000
# Fewer words show nothing, even in answer to a short question.
FEWEST_ANSWER_WORDS = 3


class Grader:
    def __init__(self, analyser: Analyser, folder: Path = PACKAGED_GRADER) -> None:
        self.analyser, self.folder = analyser, GraderFolder(folder)

    def grade_answer(self, answer: Answer, progress: Progress | None = None) -> Response:
        """Raises InputError for a file, text or prompt that cannot be used.

        With a `text` the answer is a reading, and any `prompt` is only its instruction.
        """
        text = passage_words(answer.text) if answer.text else []
        if len(answer.prompt or "") > MAX_PROMPT_CHARACTERS:
            raise InputError(f"The prompt is over {MAX_PROMPT_CHARACTERS:,} characters long.")
        if is_transcript(answer.file):
            response = written_response(answer.file, text)
        else:
            response = self._spoken(answer, text, progress)
        if not text and not response.referrals:
            response = self._examined(response, answer.prompt)
        if response.scores and {ReferralReason.OFF_TOPIC, ReferralReason.NOT_THE_TEXT} & {
            *response.referrals
        }:
            response = replace(response, scores=NO_MARKS)
        return replace(
            response,
            feedback=tuple(sorted(response.feedback, key=lambda each: each.word)),
            read_aloud=bool(text),
            stutters=answer.stutters,
            models={**response.models, "grader": self._version},
        )

    def grade_candidate(self, responses: Sequence[Response]) -> Grade:
        """Needs no audio, and loads no speech model."""
        free = [each.graded_words for each in responses if each.earns_marks and not each.read_aloud]
        return join(responses, self._examiner.level(free) if free else None)

    def _spoken(self, answer: Answer, text: Sequence[str], progress: Progress | None) -> Response:
        from ml.asr.whisper import REPOSITORY
        from ml.audio.decode import decode
        from ml.grading.spoken import SpeechMarker
        from ml.models.downloads import pinned_name

        # A bad file is refused before any model is fetched.
        if probe(answer.file).duration_ms > MAX_ANSWER_MINUTES * 60_000:
            raise InputError(
                f"The answer is longer than the limit of {MAX_ANSWER_MINUTES} minutes."
            )
        marker = SpeechMarker(self.analyser.prepare(progress), self._scorer)
        recording = decode(answer.file)
        response = marker.mark(recording.samples, text, answer.stutters, progress)
        return replace(
            response,
            warnings=(*recording.warnings, *response.warnings),
            models={"encoder": pinned_name(REPOSITORY), "trained set": self._speech_version},
        )

    def _examined(self, response: Response, prompt: str | None) -> Response:
        words = response.graded_words
        own = [word for word in words if word not in FILLERS and not word.endswith("-")]
        on_topic = round(self._examiner.on_topic(prompt, words), 3) if prompt else None
        faults = {
            ReferralReason.OFF_TOPIC: on_topic is not None and on_topic < OFF_TOPIC_BELOW,
            ReferralReason.TOO_SHORT: len(own) < FEWEST_ANSWER_WORDS,
        }
        grammar = on_grammar(response.words, self._examiner.grammar(words))
        return replace(
            response,
            on_topic=on_topic,
            models={**response.models, **self._examiner.encoder_names},
            feedback=(*response.feedback, *grammar),
            referrals=tuple(referral for referral, applies in faults.items() if applies),
        )

    @cached_property
    def _examiner(self) -> "Examiner":
        from ml.grading.language.examiner import Examiner

        return Examiner(self.folder.language)

    @cached_property
    def _scorer(self) -> "Scorer":
        from ml.grading.scorer import Scorer  # here, so that a transcript does not wait for it

        return Scorer.load(self.folder)

    @cached_property
    def _version(self) -> str:
        return self.folder.version()

    @cached_property
    def _speech_version(self) -> str:
        return self.analyser.models.version()
