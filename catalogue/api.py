from datetime import datetime
from typing import Any

from ninja import Field, Router, Schema, Status

from accounts.requests import SignedInRequest
from catalogue.examples import EXAMPLES
from catalogue.forms import reader_language
from catalogue.selectors import advice_for
from catalogue.services import cloning
from catalogue.services.examples import add_example
from common.schemas import Text
from competitions.access import CompetitionAccess, open_competition
from courses.access import open_course

router = Router(tags=["examples and clones"])


class ExampleOut(Schema):
    name: str
    title: str
    summary: str
    metric: str
    has_graded_copy: bool


class ExampleIn(Schema):
    example: Text
    language: Text = Field("en", description="`en` or `es`.")
    graded: bool = Field(False, description="Draw secret coefficients and shape.")
    slug: Text = ""
    closes_at: datetime | None = Field(None, description="By default, in two weeks.")
    published: bool = False


class CloneIn(Schema):
    slug: Text = ""
    fresh_split: bool = True


class CompetitionCloneIn(CloneIn):
    closes_at: datetime = Field(description="The other dates move with it.")
    course: Text = Field("", description="By default, the competition's own.")


class CourseCloneIn(CloneIn):
    name: Text
    days: int = Field(description="How far every date moves.")


class AddedOut(Schema):
    slug: str
    title: str
    closes_at: datetime
    published: bool
    warnings: list[str] = Field(description="Who could know the answers.")
    notes: list[str] = Field(description="What was drawn again, or left out.")


class CourseCloneOut(Schema):
    slug: str
    name: str
    competitions: list[AddedOut]


def _added(access: CompetitionAccess) -> dict[str, Any]:
    names = ("slug", "title", "closes_at", "published")
    facts = {name: getattr(access.competition, name) for name in names}
    return facts | advice_for(access)._asdict()


@router.get("/examples", response=list[ExampleOut])
def list_examples(request: SignedInRequest) -> list[dict[str, Any]]:
    return [
        one.words(reader_language())
        | {"name": one.name, "metric": one.metric, "has_graded_copy": one.simulated}
        for one in EXAMPLES.values()
    ]


@router.post("/courses/{course}/examples", response={201: AddedOut})
def create_example(request: SignedInRequest, course: Text, body: ExampleIn) -> Status[Any]:
    """Add an example, with fresh data, a description, baselines and a grade rule."""
    added = add_example(
        open_course(request.user, course),
        body.example,
        language=body.language,
        graded=body.graded,
        slug=body.slug,
        settings=body.model_dump(include={"closes_at"}, exclude_none=True),
        publish=body.published,
    )
    return Status(201, _added(added))


@router.post("/competitions/{slug}/clone", response={201: AddedOut})
def clone_competition(request: SignedInRequest, slug: str, body: CompetitionCloneIn) -> Status[Any]:
    """A draft for next term, in any course where you are an instructor."""
    source = open_competition(request.user, slug)
    into = open_course(request.user, body.course or source.course.slug)
    draft = cloning.clone_competition(source, into, **body.model_dump(exclude={"course"}))
    return Status(201, _added(draft))


@router.post("/courses/{course}/clone", response={201: CourseCloneOut})
def clone_course(request: SignedInRequest, course: Text, body: CourseCloneIn) -> Status[Any]:
    """A new course with a draft of each competition, and nobody in it but you."""
    new, drafts = cloning.clone_course(open_course(request.user, course), **body.model_dump())
    made = {"slug": new.course.slug, "name": new.course.name}
    return Status(201, made | {"competitions": [_added(draft) for draft in drafts]})
