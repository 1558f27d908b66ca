"""Turning what people write, and what it made happen, into safe HTML."""
