/** What the kit takes from the official client, which is slow to load. */
export { fromJsonSchema, UriTemplate } from "@modelcontextprotocol/client";
