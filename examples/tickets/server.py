"""A small help desk for many tenants, served over MCP."""

import argparse
import logging
import os
import sys
from pathlib import Path

from policy import PolicyError, load_policy
from store import Store


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--policy", type=Path, required=True, help="the callers and their access, as JSON")
    parser.add_argument("--port", type=int, help="serve HTTP on this port, instead of stdio")
    options = parser.parse_args()
    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(message)s")
    try:
        policy = load_policy(options.policy)
    except PolicyError as error:
        sys.exit(f"cannot use {options.policy}: {error}")

    # The SDK takes a second to load, which a bad policy need not wait for.
    import uvicorn

    from guard import GuardedServer, authenticated
    from tools import register

    server = GuardedServer("tickets", policy)
    register(server, Store(Path(os.environ.get("TICKETS_DB", "tickets.db"))))
    if options.port is None:
        server.run("stdio")
    else:
        app = server.streamable_http_app(streamable_http_path="/rpc", json_response=True, stateless_http=True)
        uvicorn.run(authenticated(app, policy), host="127.0.0.1", port=options.port, log_level="warning")


if __name__ == "__main__":
    main()
