from django.db.models import OuterRef, Q, QuerySet, Subquery

from courses.access import Access
from courses.models import Announcement

SHOWN_ON_A_PAGE = 3


def competition_titles(access: Access) -> dict[str, str]:
    """For staff: by slug, drafts too."""
    access.require_staff()
    return dict(access.course.competitions.order_by("-pk").values_list("slug", "title"))


def announcements_for(access: Access, competition: str = "") -> QuerySet[Announcement]:
    """The course's own, and those of one competition or of all. A draft's wait until it is out."""
    competitions = access.course.competitions.filter(slug=OuterRef("competition"))
    if not access.is_staff:
        competitions = competitions.filter(published=True)
    posts = access.course.announcements.annotate(about=Subquery(competitions.values("title")))
    if competition:
        posts = posts.filter(competition__in=["", competition])
    return posts.filter(Q(competition="") | Q(about__isnull=False))


def latest(access: Access, competition: str = "") -> list[Announcement]:
    """For courses/_announcements.html."""
    return list(announcements_for(access, competition)[:SHOWN_ON_A_PAGE])
