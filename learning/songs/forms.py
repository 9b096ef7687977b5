import uuid
from typing import Any

from django import forms
from django.db import transaction

from generation.brief import MAX_LINES, MAX_TITLE_LENGTH, VOICES, make_brief
from generation.errors import TuneError, WordsError
from generation.language import LANGUAGES
from generation.music.library import built_in_tunes
from generation.music.midi import MAX_BYTES
from generation.pipeline import plan_song
from generation.wordlist import MAX_CHARACTERS, parse_words
from learning.classes.models import User
from learning.songs.models import Review, Song, UploadedTune

_UPLOADED = "upload:"


class SongForm(forms.Form):
    order_id = forms.UUIDField(initial=uuid.uuid4, widget=forms.HiddenInput)
    language = forms.ChoiceField(
        choices=[(code, language.name) for code, language in LANGUAGES.items()],
        initial="en",
        widget=forms.RadioSelect,
    )
    words = forms.CharField(
        label="Words to learn",
        required=False,
        max_length=MAX_CHARACTERS,
        widget=forms.Textarea({"rows": 3, "autofocus": True}),
        help_text="Put commas between them, or one on each line. Four to eight words work best.",
    )
    title = forms.CharField(
        label="Title (optional)",
        required=False,
        max_length=MAX_TITLE_LENGTH,
        help_text="In English songs, the lines keep to its topic.",
    )
    tune = forms.ChoiceField(initial="twinkle", widget=forms.RadioSelect, required=False)
    tune_file = forms.FileField(
        label="Or upload a MIDI file",
        required=False,
        allow_empty_file=True,
        widget=forms.FileInput({"accept": ".mid,.midi,.kar", "data-max-bytes": MAX_BYTES}),
    )
    level = forms.ChoiceField(
        required=False,
        choices=[
            ("", "Beginner (A2 or HSK3)"),
            *(
                (lang.name, [(level, level) for level in lang.levels])
                for lang in LANGUAGES.values()
            ),
        ],
        label="Level of the other words",
    )
    voice = forms.ChoiceField(choices=[(voice, voice.capitalize()) for voice in VOICES])
    lines = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MAX_LINES,
        widget=forms.NumberInput({"placeholder": "Whole verses"}),
    )

    def __init__(self, teacher: User, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._teacher = teacher
        self._offer_tunes()

    @staticmethod
    def as_typed_for(song: Song) -> dict[str, Any]:
        brief = song.brief
        return {
            "language": brief.language,
            "words": ", ".join(brief.targets),
            "title": brief.title,
            "tune": song.built_in_tune or f"{_UPLOADED}{song.uploaded_tune_id}",
            "level": brief.level,
            "voice": brief.voice,
            "lines": brief.line_count,
        }

    def clean_tune_file(self) -> UploadedTune | None:
        """Keeps a good file among the teacher's tunes: a form shown again has lost its file."""
        file = self.cleaned_data["tune_file"]
        if not file:
            return None
        name, content = str(file.name), file.read(MAX_BYTES + 1)
        try:
            tune = UploadedTune(file_name=name, content=content).tune
        except TuneError as error:
            raise forms.ValidationError(str(error)) from error
        with transaction.atomic():
            upload, _ = self._teacher.tunes.get_or_create(file_name=name, content=content)
        upload.tune = tune
        self._offer_tunes()
        self.data = {**dict(self.data.items()), "tune": f"{_UPLOADED}{upload.pk}"}
        return upload

    def clean(self) -> dict[str, Any]:
        """Adds `brief` and `chosen_tune` once it is sure that they make a song."""
        data = self.cleaned_data
        if self.errors:
            return data
        chosen = data["tune_file"] or data["tune"]
        if isinstance(chosen, str) and chosen.startswith(_UPLOADED):
            chosen = self._teacher.tunes.get(pk=chosen.removeprefix(_UPLOADED))
        try:
            brief = make_brief(
                data["language"],
                parse_words(data["words"]),
                level=data["level"],
                title=data["title"],
                line_count=data["lines"],
                seed=data["order_id"].int % 10**6,
                voice=data["voice"],
            )
            if not chosen:
                raise TuneError("Pick a tune, or upload one.")
            plan_song(brief, built_in_tunes()[chosen] if isinstance(chosen, str) else chosen.tune)
        except (WordsError, TuneError) as error:
            field = "words" if isinstance(error, WordsError) else "tune"
            raise forms.ValidationError({field: str(error)}) from error
        return data | {"brief": brief, "chosen_tune": chosen}

    def _offer_tunes(self) -> None:
        field = self.fields["tune"]
        assert isinstance(field, forms.ChoiceField)
        uploads = self._teacher.tunes.order_by("pk").values_list("pk", "file_name")
        field.choices = [
            *((name, tune.name) for name, tune in built_in_tunes().items()),
            *((f"{_UPLOADED}{pk}", file_name) for pk, file_name in uploads),
        ]


class ReviewForm(forms.Form):
    decision = forms.ChoiceField(choices=[(d, d) for d in (Review.APPROVED, Review.SENT_BACK)])
    note = forms.CharField(required=False, max_length=1000)
