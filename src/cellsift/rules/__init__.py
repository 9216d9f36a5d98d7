"""The rules file: rules that the user states or switches off, and those that were learned."""
