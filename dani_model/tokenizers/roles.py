"""Who said what in a conversation."""

from enum import IntEnum
from typing import NamedTuple


class Role(IntEnum):
    SYSTEM = 0
    USER = 1
    ASSISTANT = 2
    TEXT = 3  # running text, which nobody says to anyone


class Turn(NamedTuple):
    role: Role
    text: str


type Conversation = tuple[Turn, ...]
