"""What the catalogue adds to other apps' pages. All of it is for instructors."""

from django.http import HttpRequest
from django.template.loader import render_to_string

from catalogue.examples import EXAMPLES
from catalogue.forms import ExampleForm, reader_language
from catalogue.selectors import advice_for, drafts_with_warnings
from competitions.access import CompetitionAccess
from courses.access import Access


def examples(request: HttpRequest, access: Access, form: ExampleForm | None = None) -> str:
    context = {
        "access": access,
        "form": form or ExampleForm(),
        "examples": [(one, one.words(reader_language())) for one in EXAMPLES.values()],
    }
    return render_to_string("catalogue/parts/examples.html", context, request)


def before_publishing(request: HttpRequest, access: CompetitionAccess) -> str:
    if not access.is_instructor or access.competition.published:
        return ""
    return render_to_string("catalogue/parts/advice.html", {"advice": advice_for(access)})


def next_term(request: HttpRequest, access: CompetitionAccess) -> str:
    context = {"competition": access.competition, "advice": advice_for(access)}
    return render_to_string("catalogue/parts/next_term.html", context)


def course(request: HttpRequest, access: Access) -> str:
    if not access.is_instructor:
        return ""
    context = {"access": access, "warned": drafts_with_warnings(access)}
    return render_to_string("catalogue/parts/course.html", context)
