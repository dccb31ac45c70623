"""The review server and its page."""

from .server import review

__all__ = ["review"]
