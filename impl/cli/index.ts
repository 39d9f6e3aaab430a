/** Release N, in which the safe profile is the default. */
import { main } from "./command.ts";

main("n");
