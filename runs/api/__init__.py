from ninja import Router

from runs.api import code, labs, staff

router = Router()
for module in (code, labs, staff):
    router.add_router("", module.router)
