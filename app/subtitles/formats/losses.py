"""What a document holds that a format cannot."""

from app.subtitles.formats.options import ExportOptions
from app.subtitles.model import Document
from app.subtitles.styles import style_of

_KEPT_BY_SOURCE = {
    "ass.styles": "ASS styles",
    "ass.text": "ASS tags",
    "ass.events": "ASS comments and drawings",
    "srt.coordinates": "SRT coordinates",
    "srt.text": "SRT bold, underline and colours",
    "vtt.settings": "WebVTT cue settings",
    "vtt.text": "WebVTT bold, underline and classes",
    "vtt.notes.text": "WebVTT notes",
    "ttml.region": "TTML regions",
    "ttml.colour": "TTML colours",
}


def find_losses(document: Document, kind: str, options: ExportOptions) -> list[str]:
    """Name what would be left out. `kind` is a format's usual extension, without the dot."""
    words = document.words
    lost = []
    if kind in ("sbv", "csv", "txt") and any(word.italic for word in words):
        lost.append("italics")
    if kind in ("txt", "md", "docx"):
        return lost
    extras = {key for cue in document.cues for key in cue.extras} | set(document.extras)
    on_top = any(cue.top for cue in document.cues)
    if (kind in ("sbv", "csv", "mp4") and on_top) or (
        kind in ("sbv", "csv", "json", "mp4") and "position" in extras
    ):
        lost.append("positions")
    speakers = (
        {word.speaker for word in words if word.speaker} if options.names is not False else set()
    )
    if kind in ("srt", "sbv", "mp4") and speakers and not options.names:
        lost.append("speaker names")
    if kind == "ass" and any("," in name for name in speakers):
        lost.append("commas in speaker names")
    lost += [
        name
        for key, name in _KEPT_BY_SOURCE.items()
        if key in extras and not key.startswith(f"{kind}.")
    ]
    if kind != "vtt" and "::cue" in document.extras.get("vtt.header", ""):
        lost.append("WebVTT style sheets")
    if "ttml.colours" in extras:
        lost.append("TTML colours within a cue")
    return lost


def loss_warnings(name: str, lost: list[str]) -> list[str]:
    if not lost:
        return []
    listed = lost[0] if len(lost) == 1 else f"{', '.join(lost[:-1])} or {lost[-1]}"
    return [f"{name} will not hold {listed}."]


def track_format(document: Document, suffix: str, options: ExportOptions) -> str:
    """Return what a video's track is written as. SRT plays everywhere, so ASS needs a reason."""
    if suffix.lower() != ".mkv":
        return "mp4"
    highlight = (
        style_of(document).look.highlight if options.highlight is None else options.highlight
    )
    styled = highlight or options.restyle or "ass.styles" in document.extras
    # Players built on FFmpeg take these for markup in SRT, and only ASS can escape them.
    risky = any(character in word.text for word in document.words for character in "{\\<")
    return "ass" if styled or risky else "srt"


def track_warnings(document: Document, suffix: str, options: ExportOptions) -> list[str]:
    lost = find_losses(document, track_format(document, suffix, options), options)
    return loss_warnings(f"The {suffix[1:].upper()} track", lost)


def burn_warnings(document: Document) -> list[str]:
    lost = find_losses(document, "burn", ExportOptions(names=False))
    return loss_warnings(
        "The picture, drawn in the style's look,", [name for name in lost if "notes" not in name]
    )
