from ninja import Router

from competitions.api import boards, competitions, data, submissions, teams

router = Router()
for module in (competitions, data, submissions, boards, teams):
    router.add_router("", module.router)
