/** Valid names for a host function that a careless check, or a careless message, takes for something else. */
export const AWKWARD_FUNCTION_NAMES = [
  // The two that the specification gives.
  ...["http_request", "host_orders_lookup"],
  // A keyword or a builtin in another case, or as a part.
  ...["Len", "PRINT", "If", "index_of", "print_line", "end_", "import_rows", "read_config", "file_id", "get_env"],
  "n".repeat(64),
];
