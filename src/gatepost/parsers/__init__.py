"""Bytes and text to values. No disk and no processes."""
