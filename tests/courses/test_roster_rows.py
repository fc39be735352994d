import io

import openpyxl
import pytest

from courses.rules.roster_rows import read_file, read_pasted
from scoring.messages import Refused

ONE = {"name": "Alumna Número Uno", "email": "one@example.org", "section": "Sección 1"}
CANVAS_ONE = {
    "name": "Alumna Número Uno",
    "lms_name": "Número Uno, Alumna",
    "lms_id": "501",
    "student_id": "007",
    "lms_login": "one",
    "section": "Sección 1",
}
CANVAS = f"""Student,ID,SIS User ID,SIS Login ID,Section,Quiz (12),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Número Uno, Alumna",501,007,one,Sección 1,9.00,90.00
"Student, Test",999,,{"ab12" * 10},Sección 1,,
"""


def values(text, encoding="utf-8"):
    return [row.values for row in read_file(text.encode(encoding)).rows]


@pytest.mark.parametrize(
    "text",
    [
        "First name,Last name,Email address,Groups\nAlumna,Número Uno,one@example.org,Sección 1",
        '"First name",Surname,"Email address",Groups\nAlumna,Número Uno,ONE@example.org,Sección 1',
        "Nombre,Apellido(s),Dirección de correo,Grupos\n"
        "Alumna,Número Uno,one@example.org,Sección 1",
        "Nombres;Apellido paterno;Apellido materno;Correo;Seccion\r\n"
        "Alumna;Número;Uno;one@example.org;Sección 1\r\n;;;;\r\n",
        "Lista del curso\n\nNombre,E-mail,Sección\nAlumna  Número Uno, one@example.org ,Sección 1",
        "Name,Surname,Contact,Section\nAlumna,Número Uno,one@example.org,Sección 1",
        "Name,Email,Section,Role\nTeacher,t@example.org,,Teacher\n"
        "Alumna Número Uno,one@example.org,Sección 1,Student",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_moodle_and_spreadsheets(text, encoding):
    assert values(text, encoding) == [ONE]


def test_moodles_grade_export():
    text = (
        'Nombre,Apellido(s),"Número de ID",Institución,Departamento,"Dirección de correo",Total\n'
        "Alumna,Uno,007,,,one@example.org,-"
    )
    assert values(text) == [{"name": "Alumna Uno", "student_id": "007", "email": "one@example.org"}]


def test_canvas_without_its_extra_rows():
    assert values(CANVAS) == [CANVAS_ONE]


def test_canvas_with_split_names_and_no_sis_ids():
    text = (
        "LastName,FirstName,ID,SIS Login ID,Section\n    Points Possible,,,,\n"
        "Número Uno,Alumna,501,one,Sección 1\n"
    )
    assert values(text) == [{k: v for k, v in CANVAS_ONE.items() if k != "student_id"}]


def test_a_workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["Name", "Email", "Section", "Student ID"], [*ONE.values(), 20271234567]):
        book.active.append(row)
    book.save(file)
    assert read_file(file.getvalue()).rows[0].values == ONE | {"student_id": "20271234567"}


@pytest.mark.parametrize(
    "text",
    [
        "a@example.org\n\nb@example.org\n",
        "a@example.org, B@example.org",
        "a@example.org;b@example.org;",
        "a@example.org b@example.org",
        "a@example.org\tb@example.org",
        '"Uno, Alumna" <a@example.org>, "Dos, Alumno" <b@example.org>',
        "Alumna Uno <a@example.org>; Alumno Dos <b@example.org>",
        "Alumna Uno <a@example.org>\nAlumno Dos <b@example.org>",
        "Email\na@example.org\nb@example.org",
        "Name\tEmail\nUno\ta@example.org\nDos\tb@example.org",
    ],
)
def test_lists_of_addresses_pasted_or_saved(text):
    for roster in (read_pasted(text), read_file(text.encode())):
        assert [row.values["email"] for row in roster.rows] == ["a@example.org", "b@example.org"]


@pytest.mark.parametrize("written", ["123", "123.0", '"=""123"""', "'123"])
def test_ids_as_tools_write_them(written):
    assert values(f"Name,Student ID\nUno,{written}")[0]["student_id"] == "123"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,Email\nUno,a@example.org\n\nDos,b@example", "Line 4: “b@example” is not an email"),
        ("Name,Student ID\nUno,2.02712E+11", "Line 2: a spreadsheet has rounded"),
        ("Name,Email,Section\n,,A", "Line 2 has no name"),
        (f"Name,Email\n{'x' * 201},a@example.org", "Line 2: .* longer than 200"),
        ("Name,Email\n", "lists nobody"),
        ("x,y\n1,2", "No column"),
        ("Email,Email\na@example.org,b@example.org", "Two columns"),
        ("Uno,a@example.org\nDos,b@example.org", "no headings"),
    ],
)
def test_a_bad_roster_names_its_cause(text, cause):
    with pytest.raises(Refused, match=cause):
        values(text)
