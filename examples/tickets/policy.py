"""The policy file: who may call, and what each caller may do to each tenant."""

import hmac
import json
import logging
import os
import re
from dataclasses import dataclass
from pathlib import Path

log = logging.getLogger("tickets")

LEVELS = ["deny", "view", "edit"]
EVERY_TENANT = "*"
# The caller over stdio, who has no key.
CONSOLE = "console"


class PolicyError(Exception):
    pass


@dataclass(frozen=True)
class Caller:
    name: str
    key: str | None
    access: dict[str, str]

    def level_on(self, tenant: str) -> str:
        fallback = self.access.get(EVERY_TENANT, "deny")
        if tenant == EVERY_TENANT:
            return min([fallback, *self.access.values()], key=LEVELS.index)
        return self.access.get(tenant, fallback)

    def may(self, level: str, tenant: str) -> bool:
        return LEVELS.index(self.level_on(tenant)) >= LEVELS.index(level)


@dataclass(frozen=True)
class Policy:
    callers: dict[str, Caller]

    def caller_with(self, authorization: str) -> Caller | None:
        scheme, _, key = authorization.partition(" ")
        if scheme.lower() != "bearer":
            return None
        keyed = [caller for caller in self.callers.values() if caller.key]
        matches = [caller for caller in keyed if hmac.compare_digest(caller.key.encode(), key.encode())]
        return matches[0] if matches else None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict:
    if len(dict(pairs)) < len(pairs):
        raise PolicyError("an object repeats a key")
    return dict(pairs)


def _key_of(name: str, row: dict) -> str | None:
    key = row.get("key")
    if name == CONSOLE:
        if key is not None:
            raise PolicyError(f"{CONSOLE} may not have a key")
        return None
    if isinstance(key, str) and (reference := re.fullmatch(r"env:(\w+)", key)):
        key = os.environ.get(reference[1])
    if not isinstance(key, str) or not key:
        raise PolicyError(f"{name} has no key")
    return key


def _caller_of(row: object) -> Caller:
    if not isinstance(row, dict) or not isinstance(row.get("name"), str):
        raise PolicyError("each caller must be an object with a name")
    name, access = row["name"], row.get("access")
    if not isinstance(access, dict) or any(level not in LEVELS for level in access.values()):
        raise PolicyError(f"the access of {name} must map tenants to one of {LEVELS}")
    return Caller(name, _key_of(name, row), access)


def load_policy(path: Path) -> Policy:
    try:
        document = json.loads(path.read_text(encoding="utf-8"), object_pairs_hook=_without_repeats)
    except (OSError, ValueError) as error:
        raise PolicyError(str(error)) from error
    if not isinstance(document, dict) or not isinstance(document.get("callers"), list):
        raise PolicyError("callers must be a list")
    callers = [_caller_of(row) for row in document["callers"]]
    for what, values in ("name", [c.name for c in callers]), ("key", [c.key for c in callers if c.key]):
        if len(set(values)) < len(values):
            raise PolicyError(f"two callers have the same {what}")
    if path.stat().st_mode & 0o044:
        log.warning("other users can read the policy file")
    return Policy({caller.name: caller for caller in callers})
