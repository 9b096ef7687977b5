import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone

CODE_LENGTH = 6
_CODE_SYMBOLS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that a child could take for another
INVITATION_DAYS = 7


class Role(models.TextChoices):
    ADMIN = "admin"
    TEACHER = "teacher"
    STUDENT = "student"


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username=(username or "").casefold())

    def register(self, username: str, name: str, role: str, password: str) -> "User":
        user = User(username=username.casefold(), name=name, role=role)
        user.set_password(password)
        user.save()
        return user


class User(AbstractBaseUser):
    username = models.CharField(max_length=254, unique=True)
    name = models.CharField(max_length=60)
    role = models.CharField(max_length=10, choices=Role)

    USERNAME_FIELD = "username"
    objects = UserManager()

    @property
    def is_admin(self) -> bool:
        return self.role == Role.ADMIN

    @property
    def teaches(self) -> bool:
        """An admin can teach too, so that a lone teacher needs one account."""
        return self.role != Role.STUDENT


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class Invitation(models.Model):
    """A link that creates one staff account. Only its token's hash is kept."""

    token_hash = models.CharField(max_length=64, unique=True)
    role = models.CharField(max_length=10, choices=Role)
    created_at = models.DateTimeField(auto_now_add=True)

    @classmethod
    def issue(cls, role: Role) -> str:
        token = secrets.token_urlsafe(24)
        cls.objects.create(token_hash=_digest(token), role=role)
        return token

    @classmethod
    def for_first_admin(cls) -> str | None:
        """A new token on every start until there is an admin, in case the last was lost."""
        if User.objects.filter(role=Role.ADMIN).exists():
            return None
        cls.objects.filter(role=Role.ADMIN).delete()
        return cls.issue(Role.ADMIN)

    @classmethod
    def open_with(cls, token: str) -> "Invitation | None":
        oldest = timezone.now() - timedelta(days=INVITATION_DAYS)
        return cls.objects.filter(token_hash=_digest(token), created_at__gt=oldest).first()


def new_class_code() -> str:
    while True:
        code = "".join(secrets.choice(_CODE_SYMBOLS) for _ in range(CODE_LENGTH))
        if not Classroom.objects.filter(code=code).exists():
            return code


class ClassroomQuerySet(models.QuerySet["Classroom"]):
    def visible_to(self, user: User) -> "ClassroomQuerySet":
        """A class's page shows every student's work, so it is its teacher's alone."""
        return self.filter(teacher=user)


class Classroom(models.Model):
    name = models.CharField("class name", max_length=60)
    code = models.CharField(max_length=CODE_LENGTH, unique=True)
    teacher = models.ForeignKey(User, models.PROTECT, related_name="classes_taught")
    students = models.ManyToManyField(User, related_name="classes_joined")

    objects = ClassroomQuerySet.as_manager()

    class Meta:
        ordering = ("name", "id")

    def __str__(self) -> str:
        return self.name

    def username_for(self, student_name: str) -> str:
        """Two classes may each have a Mei. Staff usernames cannot hold a slash."""
        return f"{self.pk}/{student_name.casefold()}"


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def open_to(self, student: User) -> "AssignmentQuerySet":
        return self.filter(classroom__students=student, version__review="approved")


class Assignment(models.Model):
    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="assignments")
    version = models.ForeignKey("songs.SongVersion", models.PROTECT, related_name="assignments")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = AssignmentQuerySet.as_manager()

    class Meta:
        ordering = ("-created_at",)
        constraints = (
            models.UniqueConstraint(fields=("classroom", "version"), name="assigned_once"),
        )
