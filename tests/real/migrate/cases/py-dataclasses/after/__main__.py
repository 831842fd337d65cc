from dataclasses import dataclass
from typing import Any, Optional

import pulumi_digitalocean as do


@dataclass
class Service:
    name: str
    route: Optional[do.AppSpecServiceRouteArgs] = None


def service(name: str, **kwargs: Any) -> do.AppSpecServiceArgs:
    return do.AppSpecServiceArgs(name=name, **kwargs)


wanted = [Service("api", do.AppSpecServiceRouteArgs(path="/api")), Service("cron")]
services: list[Any] = [do.AppSpecServiceArgs(name=s.name, routes=[s.route] if s.route is not None else None) for s in wanted]
services.append(service("admin", routes=[{"path": "/admin"}]))

site: dict[str, Any] = {"name": "web"}
site["routes"] = [{"path": "/"}]

do.App("shop", spec=do.AppSpecArgs(name="shop", services=services, static_sites=[do.AppSpecStaticSiteArgs(**site)]))
