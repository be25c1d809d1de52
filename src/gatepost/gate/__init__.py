"""Collect a change, judge it, apply approvals, log."""
