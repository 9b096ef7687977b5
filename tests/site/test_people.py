import re

from django.test import Client

from learning.classes.models import Invitation, User

ACCOUNT = {
    "name": "Head",
    "username": "Head",
    "password": "river-kite-9",
    "password_again": "river-kite-9",
}


def test_first_admin_link_works_once_and_a_restart_replaces_it(db):
    lost, token = Invitation.for_first_admin(), Invitation.for_first_admin()
    assert Client().post(f"/welcome/{lost}/", ACCOUNT).status_code == 404
    assert Client().post(f"/welcome/{token}/", ACCOUNT).status_code == 302
    assert Client().post(f"/welcome/{token}/", ACCOUNT | {"username": "two"}).status_code == 404
    assert User.objects.get().is_admin
    assert Invitation.for_first_admin() is None
    assert Client().post("/sign-in/", {"username": "HEAD", "password": "river-kite-9"}).url == "/"


def test_invited_teacher_keeps_the_link_after_a_weak_password(cast):
    link = re.search(r"/welcome/[\w-]+/", cast.admin.post("/teachers/").text)[0]
    weak = ACCOUNT | {"password": "password", "password_again": "password"}
    assert "too common" in cast.stranger.post(link, weak).text
    cast.stranger.post(link, ACCOUNT)
    assert User.objects.get(username="head").role == "teacher"


def test_student_joins_by_code_and_only_their_secret_word_gets_back_in(classroom):
    def join(code, name, password, **answer):
        fields = {"code": code, "name": name, "password": password} | answer
        return Client().post("/", fields, follow=True).text

    assert "first time here, Mei Li?" in join("abc 234", " Mei  Li", "panda")
    assert "Hello, Mei Li!" in join("abc 234", " Mei  Li", "panda", new="Mei Li")
    assert "Hello, Mei Li!" in join("ABC234", "mei li", "Panda")
    assert "first time here, Mei Lii?" in join("ABC234", "Mei Lii", "panda")
    assert "not the secret word for Mei Li" in join("ABC234", "Mei Li", "tiger")
    assert "No class has this code" in join("ABC235", "Mei Li", "panda")
    assert classroom.students.filter(name__icontains="mei").count() == 1


def test_teacher_sees_a_resent_attempt_once(cast, assignment):
    def table():
        return cast.teacher.get(f"/classes/{assignment.classroom_id}/").text

    assert "Not yet" in table()
    for key in "first", "first", "second":
        assert cast.student.put(f"/sing/{assignment.pk}/attempts/{key}/").status_code == 204
    assert "Finished 2 times" in table()


def test_a_title_stays_text_on_every_page(cast, assignment):
    pages = [
        cast.teacher.get("/songs/"),
        cast.teacher.get(f"/classes/{assignment.classroom_id}/"),
        cast.admin.get("/review/"),
        cast.student.get(f"/sing/{assignment.pk}/"),
    ]
    for page in pages:
        assert "&lt;b&gt;Fruit" in page.text
        assert "<b>Fruit" not in page.text
