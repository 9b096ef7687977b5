import multiprocessing
import uuid
from concurrent.futures import ProcessPoolExecutor
from functools import cached_property

from django.db import models

from generation.brief import MAX_TITLE_LENGTH, Brief
from generation.language import get_language
from generation.music.library import built_in_tunes
from generation.music.reader import read_tune
from generation.music.tune import Tune
from learning.classes.models import Assignment, User

_LARGE_TUNE_BYTES = 250_000


class UploadedTune(models.Model):
    owner = models.ForeignKey(User, models.PROTECT, related_name="tunes")
    file_name = models.CharField(max_length=255)
    content = models.BinaryField()

    @cached_property
    def tune(self) -> Tune:
        content = bytes(self.content)
        if len(content) < _LARGE_TUNE_BYTES:
            return read_tune(content, self.file_name)
        # Parsing takes over a hundred times a file's size, which this process would never get back.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as helper:
            return helper.submit(read_tune, content, self.file_name).result()


class SongQuerySet(models.QuerySet["Song"]):
    def visible_to(self, user: User) -> "SongQuerySet":
        """Admins see every song, because they review them."""
        return self if user.is_admin else self.filter(owner=user)


class Song(models.Model):
    """What a teacher asked for. Its lyrics and sound are in its versions."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner = models.ForeignKey(User, models.PROTECT, related_name="songs")
    title = models.CharField(max_length=MAX_TITLE_LENGTH)
    brief_fields = models.JSONField()
    built_in_tune = models.CharField(max_length=60, blank=True)
    uploaded_tune = models.ForeignKey(UploadedTune, models.PROTECT, null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = SongQuerySet.as_manager()

    class Meta:
        ordering = ("-created_at",)

    @property
    def brief(self) -> Brief:
        fields = self.brief_fields
        return Brief(**fields | {key: tuple(fields[key]) for key in ("targets", "lyrics")})

    @property
    def html_lang(self) -> str:
        return get_language(self.brief.language).html_lang

    @property
    def latest(self) -> "SongVersion | None":
        return max(self.versions.all(), key=lambda version: version.pk, default=None)

    def tune(self) -> Tune:
        if self.uploaded_tune:
            return self.uploaded_tune.tune
        return built_in_tunes()[self.built_in_tune]


class Job(models.Model):
    """The making of one song. The queue only rings a bell: this row is the record."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    song = models.OneToOneField(Song, models.CASCADE, related_name="job")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    tries = models.PositiveSmallIntegerField(default=0)
    leased_until = models.DateTimeField(null=True)
    error = models.TextField(blank=True)


class Review(models.TextChoices):
    WAITING = "waiting", "Waiting for review"
    APPROVED = "approved", "Approved"
    SENT_BACK = "sent-back", "Sent back"


class SongVersionQuerySet(models.QuerySet["SongVersion"]):
    def visible_to(self, user: User) -> "SongVersionQuerySet":
        if user.teaches:
            return self.filter(song__in=Song.objects.visible_to(user))
        return self.filter(pk__in=Assignment.objects.open_to(user).values("version"))

    def assignable_by(self, teacher: User) -> "SongVersionQuerySet":
        return self.filter(song__owner=teacher, review=Review.APPROVED)


class SongVersion(models.Model):
    """Lyrics and sound that never change, so an approval or an attempt always means these."""

    song = models.ForeignKey(Song, models.CASCADE, related_name="versions")
    content = models.JSONField()  # as in song.json
    vocal = models.FileField()
    backing = models.FileField()
    review = models.CharField(max_length=10, choices=Review, default=Review.WAITING)
    review_note = models.TextField(blank=True)
    reviewed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    reviewed_at = models.DateTimeField(null=True)

    objects = SongVersionQuerySet.as_manager()
