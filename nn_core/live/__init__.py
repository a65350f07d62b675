"""What views ask for, and the answers. Nothing here knows how a request travels.

Each folder imports only those before it: work/, address/, protocol/, running/, views/.
"""

from ..moved import attributes_of
from .protocol import answer
from .work.host import Host

__all__ = ["Host", "answer"]

__getattr__ = attributes_of(__name__)
