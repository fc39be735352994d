from ninja import Router

from accounts.api import administration, me
from accounts.api.auth import TokenAuth

__all__ = ["TokenAuth", "router"]

router = Router()
router.add_router("", me.router, tags=["Account"])
router.add_router("", administration.router, tags=["Administration"])
