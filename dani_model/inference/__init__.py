"""From a model and a prompt to a reply. Nothing here knows how the model was trained."""
