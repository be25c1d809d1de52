"""The types that every part shares. They are on every hot path, so they import next to nothing."""
