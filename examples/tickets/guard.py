"""Authenticates each HTTP request, and checks each call against the policy before its handler runs."""

import json
import logging
from typing import Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.types import CallToolResult, TextContent
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from policy import CONSOLE, EVERY_TENANT, Caller, Policy

log = logging.getLogger("tickets")

VIEW = {"tenant": "view"}
EDIT = {"tenant": "edit"}

# The level that each tool needs, by the argument that names the tenant.
NEEDS: dict[str, dict[str, str]] = {
    "list_projects": VIEW,
    "get_ticket": VIEW,
    "list_tickets": VIEW,
    "search_tickets": VIEW,
    "list_comments": VIEW,
    "list_replies": VIEW,
    "create_project": EDIT,
    "create_ticket": EDIT,
    "update_ticket": EDIT,
    "close_tickets": EDIT,
    "delete_ticket": EDIT,
    "add_comment": EDIT,
    "save_reply": EDIT,
    "purge_tenant": EDIT,
    "copy_tickets": {"from_tenant": "view", "to_tenant": "edit"},
    "server_status": {},
}


def needs_of(tool: str, arguments: dict[str, Any]) -> dict[str, str]:
    if tool == "copy_tickets" and arguments.get("move", False) is not False:
        return {"from_tenant": "edit", "to_tenant": "edit"}
    return NEEDS[tool]


class GuardedServer(MCPServer):
    def __init__(self, name: str, policy: Policy) -> None:
        super().__init__(name, log_level="WARNING")
        self.policy = policy

    def caller_of(self, context: Context) -> Caller:
        if context.headers is None:
            return self.policy.callers.get(CONSOLE, Caller(CONSOLE, None, {}))
        return self.policy.caller_with(context.headers.get("authorization", "")) or Caller("nobody", None, {})

    def refusal(self, context: Context, action: str, tenant: object, level: str) -> dict[str, str] | None:
        """None if the caller has that level on the tenant. No tenant means every tenant."""
        caller = self.caller_of(context)
        is_named = isinstance(tenant, str) and tenant != ""
        tenant = tenant if is_named else EVERY_TENANT
        if caller.may(level, tenant):
            return None
        refusal = {"code": "forbidden", "action": action, "tenant": tenant, "needs": level, "caller": caller.name}
        if caller.name not in self.policy.callers:
            refusal["hint"] = "The policy does not list this caller."
        elif not is_named:
            refusal["hint"] = "The call names no tenant, so it needs access to all of them."
        log.warning("refused %s", json.dumps(refusal))
        return refusal

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Context | None = None) -> Any:
        if name not in NEEDS:
            return _error({"code": "forbidden", "action": name, "hint": "The tool is not classified."})
        for argument, level in needs_of(name, arguments).items():
            if refusal := self.refusal(context, name, arguments.get(argument), level):
                return _error(refusal)
        return await super().call_tool(name, arguments, context)


def _error(body: dict[str, str]) -> CallToolResult:
    return CallToolResult(content=[TextContent(type="text", text=json.dumps(body))], is_error=True)


def authenticated(app: ASGIApp, policy: Policy) -> ASGIApp:
    async def check(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and not policy.caller_with(Headers(scope=scope).get("authorization", "")):
            rejection = JSONResponse({"code": "unauthorized"}, 401, {"WWW-Authenticate": "Bearer"})
            return await rejection(scope, receive, send)
        await app(scope, receive, send)

    return check
