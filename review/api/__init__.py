from ninja import Router

from review.api import attachments, copies, overview

router = Router()
for module in (attachments, copies, overview):
    router.add_router("/competitions", module.router)
