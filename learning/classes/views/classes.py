"""A teacher's classes, and what is assigned to them."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from learning.classes.access import SignedIn, for_teachers
from learning.classes.forms import ClassroomForm
from learning.classes.models import Classroom, new_class_code
from learning.live.models import last_event_number
from learning.practice.progress import class_progress
from learning.songs.models import SongVersion


@for_teachers
def classes(request: SignedIn) -> HttpResponse:
    form = ClassroomForm(request.POST or None)
    if form.is_valid():
        classroom, _ = Classroom.objects.get_or_create(
            teacher=request.user,
            name=form.cleaned_data["name"],
            defaults={"code": new_class_code()},
        )
        return redirect("class", classroom.pk)
    taught = Classroom.objects.visible_to(request.user).annotate(size=Count("students"))
    return render(
        request, "classes/classes.html", {"form": form, "classes": taught.order_by("name")}
    )


@for_teachers
def classroom(request: SignedIn, pk: int) -> HttpResponse:
    room = get_object_or_404(Classroom.objects.visible_to(request.user), pk=pk)
    # Read before the table, so that nothing falls between the page and its socket.
    after = last_event_number(room)
    unassigned = SongVersion.objects.assignable_by(request.user).exclude(
        assignments__classroom=room
    )
    context = {
        "classroom": room,
        "after": after,
        "is_local": request.get_host().startswith(("127.", "localhost", "[::1]")),
        "progress": class_progress(room),
        "unassigned": unassigned.select_related("song").defer("content"),
    }
    return render(request, "classes/class.html", context)


@for_teachers
@require_POST
def assign(request: SignedIn, pk: int, version: int) -> HttpResponse:
    room = get_object_or_404(Classroom.objects.visible_to(request.user), pk=pk)
    song = get_object_or_404(SongVersion.objects.assignable_by(request.user), pk=version)
    room.assignments.get_or_create(version=song)
    messages.success(request, f"{room.name} can now sing “{song.song.title}”.")
    return redirect("class", room.pk)
