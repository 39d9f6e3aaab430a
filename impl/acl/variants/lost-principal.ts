/** The server with a middleware that fails to pass the principal on. */
import { serve } from "../serve.ts";

serve({ middleware: (next) => (args) => next(args, { principal: undefined }) });
