"""The SQLite database. Every row belongs to one tenant."""

import sqlite3
from pathlib import Path
from typing import Any

Row = dict[str, Any]

SCHEMA = """
PRAGMA foreign_keys = ON;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS projects (
  id INTEGER PRIMARY KEY AUTOINCREMENT, tenant TEXT NOT NULL, name TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS tickets (
  id INTEGER PRIMARY KEY AUTOINCREMENT, tenant TEXT NOT NULL, title TEXT NOT NULL,
  status TEXT NOT NULL DEFAULT 'open', label TEXT,
  project_id INTEGER REFERENCES projects ON DELETE SET NULL,
  parent_id INTEGER REFERENCES tickets ON DELETE SET NULL);
CREATE TABLE IF NOT EXISTS comments (
  id INTEGER PRIMARY KEY AUTOINCREMENT, tenant TEXT NOT NULL, text TEXT NOT NULL,
  ticket_id INTEGER NOT NULL REFERENCES tickets ON DELETE CASCADE);
CREATE TABLE IF NOT EXISTS replies (
  id INTEGER PRIMARY KEY AUTOINCREMENT, tenant TEXT NOT NULL, shortcut TEXT NOT NULL, text TEXT NOT NULL,
  UNIQUE (tenant, shortcut));
"""


class Store:
    def __init__(self, path: Path) -> None:
        self.db = sqlite3.connect(path, isolation_level=None)
        self.db.row_factory = lambda cursor, row: {column[0]: value for column, value in zip(cursor.description, row)}
        self.db.executescript(SCHEMA)

    def run(self, sql: str, *values: object) -> sqlite3.Cursor:
        return self.db.execute(sql, values)

    def select(self, table: str, **equal: object) -> list[Row]:
        """The rows with these values, oldest first. None matches any."""
        given = {column: value for column, value in equal.items() if value is not None}
        where = " AND ".join(f"{column} = ?" for column in given) or "1"
        return self.run(f"SELECT * FROM {table} WHERE {where} ORDER BY id", *given.values()).fetchall()

    def insert(self, table: str, **row: object) -> int:
        marks = ", ".join("?" for _ in row)
        return self.run(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", *row.values()).lastrowid
