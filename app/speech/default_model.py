"""Which model is used when none is named. Cheap to import."""

from app.models.store import InstalledModel, find_model
from app.speech.options import RecognitionSettings


def set_default_model(model_id: str | None) -> None:
    settings = RecognitionSettings.load()
    settings.model = model_id
    settings.save()


def default_model() -> str | None:
    """Return the user's choice, if it is still installed."""
    chosen = RecognitionSettings.load().model
    return chosen if chosen and find_model(chosen) else None


def adopt_first_model(model: InstalledModel) -> None:
    """Make a new model the default, where there is none."""
    if model.role == "recognition" and default_model() is None:
        set_default_model(model.id)
