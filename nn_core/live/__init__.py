"""What views ask for, and the answers. Nothing here knows how a request travels.

protocol.py lists the views. place.py reads the address that every request carries, and host.py
holds what the answers share: the scheduler, the jobs under way, a cache and visitors' uploads.
"""

from .host import Host
from .protocol import answer

__all__ = ["Host", "answer"]
