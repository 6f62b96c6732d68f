from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator

from ml.terms import worded
from ml.text.spoken import spoken_words
from ml.types import InputError
from webapp.accounts.models import Clinic
from webapp.core.submissions.edits import EditForm
from webapp.learners import building, standard
from webapp.learners.models import LearnerSettings, Question, SpeakingTest
from webapp.learners.sections import MOST_THINKING_SECONDS, READING_WORDS_PER_SECOND

STANDARD = "standard"


class LearnerSettingsForm(EditForm, forms.ModelForm):
    notice = forms.CharField(
        label="Your own notice to candidates",
        required=False,
        max_length=2000,
        widget=forms.Textarea(attrs={"rows": 4}),
        help_text="Shown where they agree to be recorded. Say how long you keep recordings, "
        "and whom to ask about them.",
    )

    class Meta:
        model = LearnerSettings
        fields = ["is_on", "notice"]
        labels = {"is_on": "Assess learners' spoken English"}
        help_texts = {
            "is_on": "Switching it off hides its pages and stops its links. Nothing is deleted."
        }


class TitleForm(EditForm, forms.ModelForm):
    class Meta:
        model = SpeakingTest
        fields = ["title"]
        help_texts = {"title": "Candidates see it."}

    def clean_title(self) -> str:
        title = self.cleaned_data["title"]
        others = self.instance.clinic.speaking_tests.exclude(pk=self.instance.pk)
        if others.filter(title__iexact=title).exists():
            raise forms.ValidationError("Another test has this title.")
        return title


class NewTestForm(TitleForm):
    model = forms.ChoiceField(label="Start from", required=False)

    def __init__(self, data: Mapping[str, Any] | None, *, clinic: Clinic) -> None:
        super().__init__(data, instance=SpeakingTest(clinic=clinic))
        self._tests = {str(test.pk): test for test in clinic.speaking_tests.all()}
        self.fields["model"].choices = [  # type: ignore[attr-defined]
            ("", "No questions"),
            (STANDARD, f"{standard.TITLE}, as it comes with Hearken"),
            *((key, f"A copy of {test.title}") for key, test in self._tests.items()),
        ]

    @property
    def questions(self) -> list[Question]:
        chosen = self.cleaned_data["model"]
        if chosen == STANDARD:
            return building.standard_questions()
        return list(self._tests[chosen].questions.all()) if chosen else []


class QuestionForm(EditForm, forms.ModelForm):
    text = forms.CharField(max_length=600, widget=forms.Textarea(attrs={"rows": 4}))
    thinking_seconds = forms.IntegerField(
        label="Seconds to think", min_value=0, max_value=MOST_THINKING_SECONDS
    )
    answer_seconds = forms.IntegerField(label="Seconds to answer")

    class Meta:
        model = Question
        fields = ["text", "thinking_seconds", "answer_seconds"]

    def __init__(self, data: Mapping[str, Any] | None, *, instance: Question) -> None:
        super().__init__(data, instance=instance)
        rules, text, seconds = instance.rules, self.fields["text"], self.fields["answer_seconds"]
        text.label, text.help_text = rules.label, rules.advice
        least, most = rules.least_seconds, rules.most_seconds
        seconds.help_text = worded(f"From {least} to {most}. A candidate who stutters gets more.")
        seconds.validators += [MinValueValidator(least), MaxValueValidator(most)]
        seconds.widget.attrs |= {"min": least, "max": most}

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not self.errors:
            try:
                self._check_words(spoken_words(data["text"]), data["answer_seconds"])
            except InputError as refusal:
                self.add_error("text", str(refusal))
        others = self.instance.test.questions.exclude(pk=self.instance.pk)
        if others.count() >= building.MOST_QUESTIONS:
            self.add_error(None, f"A test can have up to {building.MOST_QUESTIONS} questions.")
        return data

    def _check_words(self, words: list[str], seconds: int) -> None:
        if not any(word.isascii() for word in words):
            raise InputError("Write this in English words.")
        most = int(seconds * READING_WORDS_PER_SECOND)
        if self.instance.is_reading and len(words) > most:
            raise InputError(
                f"This has {len(words)} words, and a beginner reads about {most} in {seconds} "
                "seconds. Shorten it, or allow more time."
            )
