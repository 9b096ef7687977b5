import re
import unicodedata
from typing import Any

from django import forms
from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import transaction

from learning.classes.models import Classroom, Role, User
from learning.live.models import publish


def _password_field(
    autocomplete: str, render_value: bool = False, **options: Any
) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete}, render_value)
    return forms.CharField(widget=widget, max_length=200, **options)


class StaffAccountForm(forms.Form):
    name = forms.CharField(label="Your name", max_length=60)
    username = forms.CharField(max_length=60, validators=[UnicodeUsernameValidator()])
    password = _password_field(
        "new-password",
        strip=False,
        validators=[validate_password],
        help_text="8 characters or more.",
    )
    password_again = _password_field("new-password", strip=False)

    def clean_username(self) -> str:
        username: str = User.normalize_username(self.cleaned_data["username"]).casefold()
        if User.objects.filter(username=username).exists():
            raise forms.ValidationError("Someone has this username already. Choose another.")
        return username

    def clean_password_again(self) -> str:
        again: str = self.cleaned_data["password_again"]
        if self.cleaned_data.get("password", again) != again:
            raise forms.ValidationError("The two passwords are not the same.")
        return again


class JoinForm(forms.Form):
    """Joins a class the first time, and signs in after that."""

    code = forms.CharField(
        label="Class code",
        max_length=20,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "characters"}),
    )
    name = forms.CharField(label="Your name", max_length=40)
    password = _password_field(
        "current-password",
        label="Your secret word",
        render_value=True,
        min_length=2,
        help_text="New here? Make one up, and use the same one next time.",
    )

    def clean_code(self) -> Classroom:
        code = re.sub(r"[\s-]", "", unicodedata.normalize("NFKC", self.cleaned_data["code"]))
        if classroom := Classroom.objects.filter(code=code.upper()).first():
            return classroom
        raise forms.ValidationError("No class has this code. Check it with your teacher.")

    def clean_name(self) -> str:
        name = " ".join(unicodedata.normalize("NFKC", self.cleaned_data["name"]).split())
        if not re.search(r"\w", name):
            raise forms.ValidationError("Type your name, so that your teacher knows you.")
        return name

    def clean_password(self) -> str:
        """Keyboards add capitals that a child did not mean."""
        return str(self.cleaned_data["password"]).casefold()

    @property
    def stranger(self) -> str | None:
        """A name that the class does not know yet. It may be a slip, so the page asks first."""
        if not self.is_valid() or self.data.get("new") == self.cleaned_data["name"]:
            return None
        name: str = self.cleaned_data["name"]
        username = self.cleaned_data["code"].username_for(name)
        return None if User.objects.filter(username=username).exists() else name

    def student(self) -> User | None:
        """The student who filled in this valid form, or None with an error added."""
        classroom, name, password = (self.cleaned_data[key] for key in ("code", "name", "password"))
        # Hashing is slow, so it stays outside the transaction, which locks the database.
        hashed = make_password(password)
        with transaction.atomic():
            student, is_new = User.objects.get_or_create(
                username=classroom.username_for(name),
                defaults={"name": name, "role": Role.STUDENT, "password": hashed},
            )
            if is_new:
                classroom.students.add(student)
                publish(classroom, "joined")
        if is_new or student.check_password(password):
            return student
        self.add_error(
            "password",
            f"That is not the secret word for {student.name}. Try again, or if you are another "
            f"{student.name}, add a letter to your name.",
        )
        return None


class ClassroomForm(forms.Form):
    name = forms.CharField(label="Class name", max_length=60)
