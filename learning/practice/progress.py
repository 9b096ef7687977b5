"""Who has sung what."""

from collections import Counter
from dataclasses import dataclass

from django.db import transaction

from learning.classes.models import Assignment, Classroom, User
from learning.live.models import publish
from learning.practice.models import Attempt


@dataclass(frozen=True)
class ClassProgress:
    assignments: list[Assignment]
    rows: list[tuple[User, list[int]]]  # each student, and their attempts at each assignment


@transaction.atomic
def record_attempt(assignment: Assignment, student: User, key: str) -> None:
    _, is_new = Attempt.objects.get_or_create(assignment=assignment, student=student, key=key)
    if is_new:
        publish(assignment.classroom, "finished")


def class_progress(classroom: Classroom) -> ClassProgress:
    assignments = list(classroom.assignments.select_related("version__song"))
    attempts = Attempt.objects.filter(assignment__classroom=classroom)
    counts = Counter(attempts.values_list("student", "assignment"))
    rows = [
        (student, [counts[student.pk, assignment.pk] for assignment in assignments])
        for student in classroom.students.order_by("username")
    ]
    return ClassProgress(assignments, rows)
