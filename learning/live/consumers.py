"""Sockets that authenticate, filter and forward. A client resumes after the last number it saw."""

import asyncio
from typing import Any

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.db.models import Model
from django.urls import path

from learning.classes.models import Classroom
from learning.live.models import events_about
from learning.songs.models import Song

_POLL_S = 0.25


class EventConsumer(AsyncJsonWebsocketConsumer):  # type: ignore[misc]
    def __init__(self, model: type[Song | Classroom]) -> None:
        super().__init__()
        self._model = model
        self._forwarding: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        route = self.scope["url_route"]["kwargs"]
        subject = await database_sync_to_async(self._subject)(route["pk"])
        if subject is None:
            await self.close()
            return
        await self.accept()
        self._forwarding = asyncio.create_task(self._forward(subject, route["after"]))

    async def receive(self, *args: Any, **options: Any) -> None:
        """Clients only listen."""

    async def disconnect(self, code: int) -> None:
        if self._forwarding:
            self._forwarding.cancel()

    def _subject(self, pk: Any) -> Model | None:
        user = self.scope["user"]
        if not user.is_authenticated:
            return None
        return self._model.objects.visible_to(user).filter(pk=pk).first()

    async def _forward(self, subject: Model, after: int) -> None:
        try:
            while True:
                async for event in events_about(subject).filter(id__gt=after):
                    await self.send_json({"number": event.pk, **event.body})
                    after = event.pk
                await asyncio.sleep(_POLL_S)
        except Exception:
            await self.close()  # so that the page reconnects, and does not wait on a dead socket
            raise


socket_patterns = [
    path("live/songs/<uuid:pk>/<int:after>/", EventConsumer.as_asgi(model=Song)),
    path("live/classes/<int:pk>/<int:after>/", EventConsumer.as_asgi(model=Classroom)),
]
