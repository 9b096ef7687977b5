from typing import Any

from django.db import models


class Event(models.Model):
    """Any process appends one; the web process forwards it. Its id is its number."""

    topic = models.CharField(max_length=64)
    body = models.JSONField()

    class Meta:
        indexes = (models.Index(fields=("topic", "id")),)


def topic_of(subject: models.Model) -> str:
    return f"{subject._meta.model_name}:{subject.pk}"


def publish(subject: models.Model, kind: str, **details: Any) -> None:
    Event.objects.create(topic=topic_of(subject), body={"kind": kind, **details})


def events_about(subject: models.Model) -> models.QuerySet[Event]:
    return Event.objects.filter(topic=topic_of(subject)).order_by("id")


def last_event_number(subject: models.Model) -> int:
    return events_about(subject).values_list("id", flat=True).last() or 0
