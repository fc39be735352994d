import gettext
import io
import re
import shutil
import subprocess
from contextlib import chdir
from datetime import UTC, datetime
from pathlib import Path

import pytest
from django.conf import settings
from django.core.management import call_command
from django.template import Context, Template
from django.test import Client, override_settings
from django.utils import translation

from courses.services.members import add_members
from grading.services.schemes import set_scheme
from referee.management.commands.makemessages import NOT_THE_PRODUCT
from tests.analysis.support import analyse
from tests.grading.parts import line
from tests.support.programs import program
from tests.support.routes import body_of

ROOT = Path(__file__).parents[1]
LOCALE = Path("platform/referee/locale")
SOURCES = [
    folder / "es/LC_MESSAGES/django.po" for folder in (LOCALE, Path("client/referee_client/locale"))
]
SPANISH = {"Accept-Language": "es-CL,es;q=0.9,en;q=0.8"}
PLACEHOLDER = re.compile(r"%%|%\(\w+\)[\d.]*[a-z]")
MARKUP = re.compile(r"<code>.*?</code>|</?[a-z][^>]*>")


def translations(compiled):
    """(English, Spanish). A plural's English is its singular."""
    entries = gettext.GNUTranslations(io.BytesIO(compiled))._catalog.items()
    return {(key if isinstance(key, str) else key[0], text) for key, text in entries if key}


@pytest.fixture(params=SOURCES, ids=["site", "client"])
def source(request):
    return request.param


def shipped(source):
    return translations((ROOT / source).with_suffix(".mo").read_bytes())


def output(name, *arguments):
    return subprocess.run([program(name), *arguments], capture_output=True, check=True).stdout


@pytest.fixture(scope="module")
def extracted(tmp_path_factory):
    """A copy of the project, with the catalogues as `make messages` would leave them."""
    program("xgettext")
    copy = tmp_path_factory.mktemp("messages") / "source"
    left_out = shutil.ignore_patterns(".*", "__pycache__", "static", *NOT_THE_PRODUCT)
    shutil.copytree(ROOT, copy, ignore=left_out)
    with chdir(copy), override_settings(LOCALE_PATHS=[copy / LOCALE]):
        call_command("makemessages", locale=["es"], verbosity=0)
    return copy


@pytest.mark.parametrize("fault", ["--untranslated", "--only-fuzzy"])
def test_every_marked_string_is_translated(extracted, source, fault):
    left = output("msgattrib", fault, "--no-wrap", extracted / source).decode().partition("\n\n")[2]
    assert not left, f"Run `make messages`, translate these in {source}, and run it again:\n{left}"


def test_the_compiled_catalogue_is_up_to_date(extracted, source):
    compiled = output("msgfmt", "-o", "-", extracted / source)
    assert translations(compiled) == shipped(source), "Run `make messages`."


def test_translations_keep_their_placeholders_and_markup(source):
    for english, spanish in shipped(source):
        for pattern in (PLACEHOLDER, MARKUP):
            assert sorted(pattern.findall(spanish)) == sorted(pattern.findall(english)), spanish
        if PLACEHOLDER.search(english):
            assert "%" not in PLACEHOLDER.sub("", spanish), spanish


def test_the_language_follows_the_browser_until_it_is_switched(db):
    client = Client(headers=SPANISH)
    page = client.get("/sign-in/").text
    assert '<html lang="es">' in page
    assert "Iniciar sesión" in page
    switched = client.post("/i18n/setlang/", {"language": "en"})
    assert switched.cookies[settings.LANGUAGE_COOKIE_NAME]["max-age"]
    assert "Iniciar sesión" not in client.get("/sign-in/").text


def test_a_stored_rejection_is_in_each_readers_language(contest, student, instructor, browse, api):
    with translation.override("es"):
        path = f"/submissions/{contest.send(student, b'%PDF-1.7').pk}"
    spanish, english = "Esto es un documento PDF", "This is a PDF document"
    assert spanish in browse(student).get(f"{path}/", headers=SPANISH).text
    assert english in browse(instructor).get(f"{path}/").text
    assert spanish in api(student).get(path, headers=SPANISH).text
    assert english in api(student).get(path).text


def test_a_number_in_a_template_keeps_its_decimal_point():
    with translation.override("es"):
        assert Template("{{ number }}").render(Context({"number": 12345.5})) == "12345.5"


@pytest.fixture
def fractions(contest, student):
    contest.score(student, public=1.25, private=2.25)
    rule = line(({"score": 9.5}, 0.5), ({"score": 2.75}, 7.5), below=0.25)
    set_scheme(contest.access(), {"components": [rule]})
    contest.close()
    analyse()


@pytest.mark.usefixtures("fractions")
def test_exports_and_the_api_keep_machine_readable_numbers(instructor, browse, api):
    board = browse(instructor).get("/c/houses/leaderboard.csv", headers=SPANISH)
    assert b",1.25," in body_of(board)
    staff = api(instructor)
    reply = staff.get("/competitions/houses/leaderboard?board=public", headers=SPANISH)
    assert reply.json()["entries"][0]["score"] == 1.25
    for kind in ("csv", "canvas", "moodle"):
        path = f"/competitions/houses/grades/export?format={kind}"
        spanish, english = (staff.get(path, headers=each).text for each in (SPANISH, {}))
        assert ",7.5" in spanish
        if kind != "csv":  # other systems look for their own headings
            assert spanish == english


@pytest.mark.usefixtures("fractions")
@pytest.mark.parametrize(
    ("page", "sign"),
    [("grades/scheme", 'value="2.75"'), ("leaderboard", "<path d="), ("analysis", "data-chart")],
)
def test_inputs_drawings_and_charts_keep_the_decimal_point(instructor, browse, page, sign):
    html = browse(instructor).get(f"/c/houses/{page}/", headers=SPANISH).text
    assert sign in html
    assert not re.findall(r'="[^"<>]*\d,\d[^"<>]*"', html)


def test_mail_is_written_in_the_senders_language(teaching, api, settings, mailoutbox):
    settings.MAIL_ENABLED = True
    add_members(teaching, [("new@example.org", "student")])
    api(teaching.user).post("/courses/ml/invitations/mail", json={}, headers=SPANISH)
    [letter] = mailoutbox
    assert letter.subject == "Tu invitación a Machine Learning"
    assert "Abre este enlace para unirte" in letter.body


def test_dates_are_in_the_courses_zone_and_name_it(make_contest, student, browse):
    make_contest(closes_at=datetime(2036, 1, 15, 2, 59, tzinfo=UTC))
    page = browse(student).get("/c/houses/", headers=SPANISH).text
    assert "14 ene 2036, 23:59 (Santiago)" in page
    assert "Las horas están en la zona America/Santiago." in page
