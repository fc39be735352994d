from ninja import Router

from grading.api import exports, grades, marks, schemes

router = Router()
for module in (schemes, grades, marks, exports):
    router.add_router("", module.router)
