from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_http_methods

from learning.classes.access import SignedIn, for_students
from learning.classes.models import Assignment
from learning.practice.lyrics import player_context
from learning.practice.progress import record_attempt


@for_students
def my_songs(request: SignedIn) -> HttpResponse:
    assignments = (
        Assignment.objects.open_to(request.user)
        .select_related("version__song")
        .annotate(times_sung=Count("attempts", filter=Q(attempts__student=request.user)))
        .order_by("-created_at")
    )
    return render(request, "practice/my_songs.html", {"assignments": assignments})


@for_students
def sing(request: SignedIn, pk: int) -> HttpResponse:
    assignment = get_object_or_404(Assignment.objects.open_to(request.user), pk=pk)
    context = {"assignment": assignment, "song": assignment.version.song}
    return render(request, "practice/sing.html", context | player_context(assignment.version))


@for_students
@require_http_methods(["PUT"])
def attempt(request: SignedIn, pk: int, key: str) -> HttpResponse:
    assignment = get_object_or_404(Assignment.objects.open_to(request.user), pk=pk)
    record_attempt(assignment, request.user, key)
    return HttpResponse(status=204)
