from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from learning.classes.access import SignedIn
from learning.songs.models import SongVersion


def stem(request: SignedIn, pk: int, name: str) -> HttpResponse:
    """Whole, since the player decodes both stems before it starts."""
    version = get_object_or_404(SongVersion.objects.visible_to(request.user), pk=pk)
    with getattr(version, name).open() as file:
        return HttpResponse(file.read(), content_type="audio/flac")
