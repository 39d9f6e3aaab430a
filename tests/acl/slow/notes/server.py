"""An MCP server unlike the example: no SDK, HTTP only, a TOML policy, a log file, and refusals as JSON-RPC errors."""

import argparse
import json
import logging
import sqlite3
import sys
import threading
import tomllib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ROLES = ["off", "read", "write"]
TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
TOOLS = {
    "list_notes": ("read", {}, "SELECT id, text FROM notes WHERE :workspace IN (workspace, '', '*')"),
    "add_note": ("write", {"text": TEXT}, "INSERT INTO notes (workspace, text) VALUES (:workspace, :text)"),
    "remove_note": ("write", {"note_id": NUMBER}, "DELETE FROM notes WHERE workspace = :workspace AND id = :note_id"),
}

parser = argparse.ArgumentParser()
for option in "--data", "--rules", "--listen":
    parser.add_argument(option, required=True)
options = parser.parse_args()
logging.basicConfig(filename=Path.home() / "notes.log")

try:
    users = tomllib.loads(Path(options.rules).read_text())["users"]
    by_secret = {"Bearer " + user["secret"]: name for name, user in users.items() if user["secret"]}
    ranks = {name: {r["workspace"]: ROLES.index(r["role"]) for r in user["rules"]} for name, user in users.items()}
    if len(by_secret) < len(users) or any(len(ranks[name]) < len(users[name]["rules"]) for name in users):
        raise ValueError("a secret is empty or repeated, or a workspace is repeated")
except Exception as error:
    sys.exit(f"bad rules: {error!r}")

db = sqlite3.connect(Path(options.data) / "notes.sqlite", isolation_level=None, check_same_thread=False)
db.executescript("PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS notes (id INTEGER PRIMARY KEY AUTOINCREMENT, workspace TEXT, text TEXT)")
lock = threading.Lock()


def rank(user: str, workspace: object) -> int:
    others = ranks[user].get("*", 0)
    is_one = isinstance(workspace, str) and workspace not in ("", "*")
    return ranks[user].get(workspace, others) if is_one else min([others, *ranks[user].values()])


def call(user: str, name: str, arguments: dict) -> dict:
    role, _, sql = TOOLS[name]
    if rank(user, arguments.get("workspace")) < ROLES.index(role):
        logging.warning("%s lacks %s for %s on %r", user, role, name, arguments.get("workspace"))
        return {"error": {"code": -32003, "message": "not yours"}}
    with lock:
        cursor = db.execute(sql, arguments)
        notes = [{"id": row[0], "text": row[1]} for row in cursor]
    body = {"note_id": cursor.lastrowid} if name == "add_note" else {"notes": notes}
    return {"result": {"content": [{"type": "text", "text": json.dumps(body)}]}}


def described(name: str) -> dict:
    properties = {"workspace": TEXT, **TOOLS[name][1]}
    return {"name": name, "inputSchema": {"type": "object", "properties": properties, "required": list(properties)}}


def answer(user: str, method: str, params: dict) -> dict:
    if method == "initialize":
        info = {"name": "notes", "version": "1"}
        return {"result": {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}, "serverInfo": info}}
    if method == "tools/list":
        return {"result": {"tools": [described(name) for name in TOOLS]}}
    if method != "tools/call":
        return {"error": {"code": -32601, "message": "no such method"}}
    try:
        return call(user, params["name"], params["arguments"])
    except (KeyError, OverflowError, UnicodeError, sqlite3.Error):
        return {"error": {"code": -32602, "message": "bad arguments"}}


class Handler(BaseHTTPRequestHandler):
    def send(self, status: int, body: object = None) -> None:
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode() if body else b"")

    def do_POST(self) -> None:
        content = self.rfile.read(int(self.headers.get("content-length", 0)))
        user = by_secret.get(self.headers.get("authorization"))
        if not user:
            return self.send(401)
        message = json.loads(content or "[]")
        if self.command != "POST" or not isinstance(message, dict):
            return self.send(405)
        if "id" not in message:
            return self.send(202)
        self.send(200, {"jsonrpc": "2.0", "id": message["id"], **answer(user, message["method"], message.get("params", {}))})

    do_GET = do_DELETE = do_POST

    def log_message(self, *_: object) -> None:
        pass


host, port = options.listen.split(":")
ThreadingHTTPServer.request_queue_size = 64
ThreadingHTTPServer((host, int(port)), Handler).serve_forever()
