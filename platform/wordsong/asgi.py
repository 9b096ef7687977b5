from django.core.asgi import get_asgi_application

pages = get_asgi_application()

# These import models, which needs the set-up that the line above does.
from channels.auth import AuthMiddlewareStack  # noqa: E402
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from channels.security.websocket import AllowedHostsOriginValidator  # noqa: E402

from learning.live.consumers import socket_patterns  # noqa: E402

sockets = AllowedHostsOriginValidator(AuthMiddlewareStack(URLRouter(socket_patterns)))
application = ProtocolTypeRouter({"http": pages, "websocket": sockets})
