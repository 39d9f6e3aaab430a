/** Release N-1, in which the legacy profile is still the default. */
import { main } from "./command.ts";

main("n-1");
