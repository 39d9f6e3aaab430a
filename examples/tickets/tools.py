"""The tools, the resource and the prompt. The guard has checked a tool's tenant; its handler must stay inside it."""

import json
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ResourceError, ToolError
from mcp.shared.exceptions import MCPError
from mcp.types import INVALID_PARAMS, ToolAnnotations
from pydantic import Field

from guard import GuardedServer
from policy import EVERY_TENANT
from store import Row, Store

Id = Annotated[int, Field(ge=0, lt=2**63)]
Status = Literal["open", "closed"]
Reply = dict[str, Any]


def one(tenant: str) -> str:
    if tenant in ("", EVERY_TENANT):
        raise ToolError("name one tenant")
    return tenant


def one_or_all(tenant: str) -> str | None:
    return None if tenant in ("", EVERY_TENANT) else tenant


def register(server: GuardedServer, store: Store) -> None:
    reading = server.tool(annotations=ToolAnnotations(read_only_hint=True))
    writing = server.tool(annotations=ToolAnnotations(read_only_hint=False))

    def owned(table: str, tenant: str, row_id: int) -> Row:
        rows = store.select(table, tenant=one(tenant), id=row_id)
        if not rows:
            raise ToolError(f"there is no row {row_id} in {table}")
        return rows[0]

    def check_references(tenant: str, project_id: int | None, parent_id: int | None) -> None:
        for table, row_id in ("projects", project_id), ("tickets", parent_id):
            if row_id is not None:
                owned(table, tenant, row_id)

    @reading
    async def server_status() -> Reply:
        """Says whether the server is up."""
        return {"healthy": True}

    @writing
    async def create_project(tenant: str, name: str) -> Reply:
        """Creates a project, under which tickets can be filed."""
        return {"project_id": store.insert("projects", tenant=one(tenant), name=name)}

    @reading
    async def list_projects(tenant: str = "", with_tickets: bool = False) -> Reply:
        """Lists the projects of one tenant, or of all."""
        projects = store.select("projects", tenant=one_or_all(tenant))
        if with_tickets:
            for project in projects:
                project["tickets"] = store.select("tickets", project_id=project["id"])
        return {"projects": projects}

    @writing
    async def create_ticket(
        tenant: str, title: str, label: str | None = None, project_id: Id | None = None, parent_id: Id | None = None
    ) -> Reply:
        """Opens a ticket, which may be in a project and part of another ticket."""
        check_references(tenant, project_id, parent_id)
        row = {"title": title, "label": label, "project_id": project_id, "parent_id": parent_id}
        return {"ticket_id": store.insert("tickets", tenant=one(tenant), **row)}

    @reading
    async def get_ticket(tenant: str, ticket_id: Id) -> Reply:
        """Shows a ticket with its project, its parent, its children and its comments."""
        ticket = owned("tickets", tenant, ticket_id)
        return {
            "ticket": ticket,
            "project": ticket["project_id"] and store.select("projects", id=ticket["project_id"])[0],
            "parent": ticket["parent_id"] and store.select("tickets", id=ticket["parent_id"])[0],
            "children": store.select("tickets", parent_id=ticket_id),
            "comments": store.select("comments", ticket_id=ticket_id),
        }

    @reading
    async def list_tickets(
        tenant: str = "", status: Status | None = None, label: str | None = None, project_id: Id | None = None
    ) -> Reply:
        """Lists the tickets of one tenant, or of all."""
        filters = {"status": status, "label": label, "project_id": project_id}
        return {"tickets": store.select("tickets", tenant=one_or_all(tenant), **filters)}

    @reading
    async def search_tickets(query: str, tenant: str = "", status: Status | None = None, in_comments: bool = False) -> Reply:
        """Finds a text in titles and, if asked, in comments."""
        tickets = store.select("tickets", tenant=one_or_all(tenant), status=status)
        comments = store.select("comments", tenant=one_or_all(tenant)) if in_comments else []
        return {
            "tickets": [ticket for ticket in tickets if query.lower() in ticket["title"].lower()],
            "comments": [comment for comment in comments if query.lower() in comment["text"].lower()],
        }

    @writing
    async def update_ticket(
        tenant: str, ticket_id: Id, title: str | None = None, project_id: Id | None = None, parent_id: Id | None = None
    ) -> Reply:
        """Changes the fields that are given."""
        owned("tickets", tenant, ticket_id)
        check_references(tenant, project_id, parent_id)
        store.run(
            "UPDATE tickets SET title = coalesce(?, title), project_id = coalesce(?, project_id),"
            " parent_id = coalesce(?, parent_id) WHERE id = ?",
            *(title, project_id, parent_id, ticket_id),
        )
        return {"ticket": owned("tickets", tenant, ticket_id)}

    @writing
    async def close_tickets(tenant: str, ticket_ids: list[Id], label: str | None = None) -> Reply:
        """Closes the listed tickets, and all that have the label."""
        closed = store.run(
            "UPDATE tickets SET status = 'closed'"
            " WHERE tenant = ? AND (id IN (SELECT value FROM json_each(?)) OR label = ?)",
            *(one(tenant), json.dumps(ticket_ids), label),
        )
        return {"closed": closed.rowcount}

    @writing
    async def delete_ticket(tenant: str, ticket_id: Id) -> Reply:
        """Deletes a ticket and its comments."""
        ticket = owned("tickets", tenant, ticket_id)
        store.run("DELETE FROM tickets WHERE id = ?", ticket_id)
        return {"deleted": ticket}

    @writing
    async def add_comment(tenant: str, ticket_id: Id, text: str, reply_id: Id | None = None) -> Reply:
        """Comments on a ticket. A saved reply goes after the text."""
        owned("tickets", tenant, ticket_id)
        if reply_id is not None:
            text += "\n" + owned("replies", tenant, reply_id)["text"]
        return {"comment_id": store.insert("comments", tenant=tenant, ticket_id=ticket_id, text=text)}

    @reading
    async def list_comments(tenant: str = "", ticket_id: Id | None = None) -> Reply:
        """Lists the comments of one tenant, or of all."""
        return {"comments": store.select("comments", tenant=one_or_all(tenant), ticket_id=ticket_id)}

    @writing
    async def save_reply(tenant: str, shortcut: str, text: str) -> Reply:
        """Saves a stock reply under a shortcut, in place of any earlier one."""
        saved = store.run(
            "INSERT INTO replies (tenant, shortcut, text) VALUES (?, ?, ?)"
            " ON CONFLICT (tenant, shortcut) DO UPDATE SET text = excluded.text RETURNING id",
            *(one(tenant), shortcut, text),
        )
        return {"reply_id": saved.fetchall()[0]["id"]}

    @reading
    async def list_replies(tenant: str = "", shortcut: str | None = None) -> Reply:
        """Lists the stock replies of one tenant, or of all."""
        return {"replies": store.select("replies", tenant=one_or_all(tenant), shortcut=shortcut)}

    @writing
    async def copy_tickets(from_tenant: str, to_tenant: str, ticket_ids: list[Id] | None = None, move: bool = False) -> Reply:
        """Copies tickets with their comments to another tenant: the listed ones, or all. A move deletes the originals."""
        source, target = one(from_tenant), one(to_tenant)
        tickets = [t for t in store.select("tickets", tenant=source) if ticket_ids is None or t["id"] in ticket_ids]
        for ticket in tickets:
            copy = store.insert("tickets", tenant=target, **{key: ticket[key] for key in ("title", "status", "label")})
            for comment in store.select("comments", ticket_id=ticket["id"]):
                store.insert("comments", tenant=target, ticket_id=copy, text=comment["text"])
            if move:
                store.run("DELETE FROM tickets WHERE id = ?", ticket["id"])
        return {"copied": len(tickets)}

    @writing
    async def purge_tenant(tenant: str) -> Reply:
        """Deletes all that a tenant has."""
        tables = "tickets", "projects", "replies"
        return {table: store.run(f"DELETE FROM {table} WHERE tenant = ?", one(tenant)).rowcount for table in tables}

    # The guard stands only before tools, so these two ask it themselves.

    @server.resource("tickets://{tenant}/open", mime_type="application/json")
    async def open_tickets(tenant: str, context: Context) -> str:
        """A tenant's open tickets."""
        if refusal := server.refusal(context, "open_tickets", tenant, "view"):
            raise ResourceError(json.dumps(refusal))
        return json.dumps(store.select("tickets", tenant=tenant, status="open"))

    @server.prompt()
    async def triage(tenant: str, context: Context) -> str:
        """Asks for a tenant's open tickets to be put in order."""
        if refusal := server.refusal(context, "triage", tenant, "view"):
            raise MCPError(INVALID_PARAMS, json.dumps(refusal))
        titles = [f"- {ticket['title']}" for ticket in store.select("tickets", tenant=tenant, status="open")]
        return "\n".join(["Put these tickets in order of urgency:", *titles])
