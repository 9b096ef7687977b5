"""An admin's decisions on what students may hear."""

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from learning.classes.access import SignedIn, for_admins
from learning.songs.forms import ReviewForm
from learning.songs.models import Review, SongVersion


@for_admins
def queue(request: SignedIn) -> HttpResponse:
    versions = SongVersion.objects.select_related("song__owner").defer("content")
    context = {
        "waiting": versions.filter(review=Review.WAITING).order_by("pk"),
        "decided": versions.exclude(review=Review.WAITING).order_by("-reviewed_at")[:30],
    }
    return render(request, "songs/review.html", context)


@for_admins
@require_POST
def decide(request: SignedIn, pk: int) -> HttpResponse:
    version = get_object_or_404(SongVersion, pk=pk)
    form = ReviewForm(request.POST)
    if not form.is_valid():
        return HttpResponseBadRequest("Choose Approve or Send back, with a shorter note.")
    version.review, version.review_note = form.cleaned_data["decision"], form.cleaned_data["note"]
    version.reviewed_by, version.reviewed_at = request.user, timezone.now()
    version.save()
    if version.song.owner == request.user:
        return redirect("song", version.song_id)
    messages.success(request, f"{version.get_review_display()}: “{version.song.title}”.")
    return redirect("review")
