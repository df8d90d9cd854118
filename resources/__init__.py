"""Files that ship with the product: built-in worlds, icons and the JSON Schema."""
