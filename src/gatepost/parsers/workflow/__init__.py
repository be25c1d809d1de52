"""CI definitions, read into what they are able to do. A module a system."""
