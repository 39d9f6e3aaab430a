/** The command of revision 2026-11-21. */
import { followingLater } from "../spec.ts";
import { main } from "./command.ts";

followingLater(() => main("n"));
