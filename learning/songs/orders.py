"""Accepting a teacher's order for a song."""

import uuid
from dataclasses import asdict

from django.db import transaction

from generation.brief import Brief
from learning.classes.models import User
from learning.songs.models import Job, Song, UploadedTune
from learning.songs.tasks import make_song


@transaction.atomic
def order_song(owner: User, order_id: uuid.UUID, brief: Brief, tune: UploadedTune | str) -> Song:
    """The same order sent twice is one song. A form changed after Back is a new one."""
    fields = {
        "owner": owner,
        "title": brief.heading,
        "brief_fields": asdict(brief),
        "built_in_tune": tune if isinstance(tune, str) else "",
        "uploaded_tune": None if isinstance(tune, str) else tune,
    }
    tune_key = tune if isinstance(tune, str) else tune.pk
    song_id = uuid.uuid5(order_id, repr((owner.pk, brief, tune_key)))
    song, is_new = Song.objects.get_or_create(id=song_id, defaults=fields)
    if is_new:
        job = Job.objects.create(song=song)
        transaction.on_commit(lambda: make_song(job.pk), robust=True)
    return song
