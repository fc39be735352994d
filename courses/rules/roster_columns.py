"""Which column of a roster holds what."""

import unicodedata
from collections.abc import Sequence

from scoring.messages import Message, Refused

# Within a field, the earlier heading wins where a file has several.
HEADINGS = {
    "email": (
        "Email address", "Dirección de correo", "Dirección Email", "Email", "Correo institucional",
        "Correo electrónico", "Dirección de correo electrónico", "Correo", "Mail", "Emails",
        "Student email", "Correos",
    ),
    "student_id": (
        "SIS User ID", "ID number", "Número de ID", "Student ID", "Student number", "SID", "SIS ID",
        "Matrícula", "Número de alumno", "N° de alumno", "N° alumno", "Número de estudiante",
        "ID de estudiante", "Código", "Legajo", "Carné", "NIA", "RUT", "RUN", "DNI", "Cédula", "ID",
    ),
    "lms_id": ("LMS ID", "Canvas ID", "Canvas user ID"),
    "lms_login": ("SIS Login ID", "LMS login", "Login ID", "Username", "Nombre de usuario"),
    "section": (
        "Section", "Sección", "Sections", "Paralelo", "Comisión", "Groups", "Grupos", "Group",
        "Grupo",
    ),
    "full_name": (
        "Full name", "Nombre completo", "Student name", "Nombre y apellidos", "Apellidos y nombre",
        "Apellidos y nombres", "Nombre del estudiante", "Nombre del alumno", "Student",
        "Estudiante", "Alumno", "Name",
    ),
    "first_name": ("First name", "Given name", "Nombres", "Nombre", "Nombre(s)"),
    "last_name": (
        "Last name", "Surname", "Family name", "Apellido(s)", "Apellido", "Apellido paterno",
        "Primer apellido",
    ),
    "second_last_name": ("Apellido materno", "Segundo apellido"),
    "role": ("Role", "Roles", "Rol"),
}  # fmt: skip
ALL_HEADINGS = tuple(heading for headings in HEADINGS.values() for heading in headings)


def fold(text: str) -> str:
    """Letters and digits alone, without case or accents."""
    plain = unicodedata.normalize("NFKD", text.replace("º", "").casefold())
    return "".join(filter(str.isalnum, plain))


def is_canvas(header: Sequence[str]) -> bool:
    return {"id", "sisloginid"} <= set(map(fold, header))


def find_columns(header: Sequence[str]) -> dict[str, int]:
    keys = [fold(cell) for cell in header]
    columns = {}
    for field, headings in HEADINGS.items():
        key = next((key for key in map(fold, headings) if key in keys), None)
        if key is None:
            continue
        # In Canvas, later columns are the instructor's own and may have any name.
        if keys.count(key) > 1 and not is_canvas(header):
            raise Refused(
                Message(
                    "Two columns are called “%(name)s”. Remove or rename one of them.",
                    {"name": header[keys.index(key)]},
                )
            )
        columns[field] = keys.index(key)
    if is_canvas(header):
        columns["lms_id"] = keys.index("id")
        if columns["student_id"] == columns["lms_id"]:
            del columns["student_id"]
    return columns
