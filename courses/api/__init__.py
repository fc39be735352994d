from ninja import Router

from courses.api import announcements, courses, data, entering, members, roster

router = Router()
router.add_router("", courses.router, tags=["Courses"])
router.add_router("", announcements.router, tags=["Announcements"])
for _people in (members, roster, entering):
    router.add_router("", _people.router, tags=["People"])
router.add_router("", data.router, tags=["Personal data"])
