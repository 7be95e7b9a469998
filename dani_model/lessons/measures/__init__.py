"""Everything that a lesson can measure. Importing each module below adds its measures."""

from dani_model.lessons.measures import embeddings, replies, scores, gradients, conversations, stages  # noqa: F401, I001
from dani_model.lessons.measures.registry import MEASURES, Kind, Measure

__all__ = ["MEASURES", "Kind", "Measure"]
