from django.db import models

from learning.classes.models import Assignment, User


class Attempt(models.Model):
    """One time that a student sang a song to its end."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="attempts")
    student = models.ForeignKey(User, models.CASCADE, related_name="attempts")
    key = models.CharField(max_length=64)  # from the player, so that a resent attempt counts once
    finished_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("student", "assignment", "key"), name="counted_once"),
        )
