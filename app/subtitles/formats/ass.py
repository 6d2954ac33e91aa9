"""Advanced SubStation Alpha and SSA. An imported file's styles and other sections are kept."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from app.subtitles.formats import ass_text
from app.subtitles.formats.ass_styles import (
    ASS_FIELDS,
    PLAIN_STYLE,
    SSA_FIELDS,
    SSA_POSITIONS,
    AssStyle,
    ass_colour,
    field_names,
    look_as_style,
    read_style,
    style_line,
)
from app.subtitles.formats.blocks import STAMP, Warn, parse_stamp
from app.subtitles.formats.options import ExportOptions
from app.subtitles.formats.runs import (
    BOTTOM,
    TOP,
    one_line,
    placed,
    position_of,
    same_content,
    words_from_runs,
)
from app.subtitles.formats.times import rounded_times
from app.subtitles.language import is_right_to_left
from app.subtitles.model import Cue, Document, Word
from app.subtitles.placement import place_in, usual_picture
from app.subtitles.styles import style_of
from app.subtitles.timecode import format_clock

_EVENT_FIELDS = "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"
_KEPT_FIELDS = {
    "layer": "0",
    "style": "Default",
    "marginl": "0",
    "marginr": "0",
    "marginv": "0",
    "effect": "",
}
_HEADING = re.compile(r"\[([\w+ ]*[a-z][\w+ ]*|EVENTS|SCRIPT INFO|V4\+? STYLES)\]")
_FRAME_RATE = re.compile(r"Frame Rate: ([1-9]\d{0,5})/([1-9]\d{0,5})")
_BETWEEN_NAMES = " / "
_RENDERING = "WrapStyle: 1\nScaledBorderAndShadow: yes\nYCbCr Matrix: None\nKerning: yes"


def read(text: str, warn: Warn) -> Document:
    kept: defaultdict[str, list[str]] = defaultdict(list)
    styles: dict[str, AssStyle] = {}
    events: list[tuple[int, str, dict[str, str]]] = []
    section, fields = "", field_names(_EVENT_FIELDS)
    frame_rate = None
    for number, line in enumerate((line.strip(" \t\ufeff") for line in text.split("\n")), 1):
        key, _, value = (part.strip(" ") for part in line.partition(":"))
        if heading := _HEADING.fullmatch(line):
            section = heading[1].lower()
            usual = {"events": _EVENT_FIELDS, "v4 styles": SSA_FIELDS}.get(section, ASS_FIELDS)
            fields = field_names(usual)
        is_styles = section.endswith(" styles")
        if section == "script info":
            if rate := _FRAME_RATE.fullmatch(line):
                frame_rate = int(rate[1]), int(rate[2])
            elif line and not heading and key.lower() != "scripttype":
                kept["ass.info"].append(line)
        elif section not in ("events", "") and not is_styles:
            kept["ass.sections"].append(line)
        elif key == "Format":
            fields = field_names(value)
        elif key == "Style" and is_styles:
            style = read_style(value, fields, ssa=section == "v4 styles")
            styles[style["name"]] = style
        elif key in ("Dialogue", "Comment") and not is_styles:
            values = value.split(",", len(fields) - 1)
            events.append((number, key, dict(zip(fields, values, strict=False))))
        elif section == "events" and line and not heading and line[0] != ";":
            warn(number, f'"{line[:40]}" is not a cue, so it is left out')
    cues = []
    for number, kind, event in events:
        cue = _read_cue(event, styles, number, warn)
        if cue and (kind == "Comment" or (not cue.words and "\\p" in event["text"])):
            kept["ass.events"].append(f"{kind}: {_event(cue, cue.start, cue.end, event['text'])}")
        elif cue:
            cues.append(cue)
    kept["ass.styles"] = [style_line(style) for style in styles.values()]
    extras = {key: "\n".join(lines) for key, lines in kept.items() if lines}
    cues.sort(key=lambda cue: cue.start)  # The order of events in the file means nothing.
    return Document(cues=tuple(cues), frame_rate=frame_rate, extras=extras)


def _read_cue(
    event: dict[str, str], styles: dict[str, AssStyle], line: int, warn: Warn
) -> Cue | None:
    stamps = [event.get(name, "").strip() for name in ("start", "end")]
    if "text" not in event or not all(re.fullmatch(STAMP, stamp) for stamp in stamps):
        warn(line, "the cue's times or fields cannot be read, so it is left out")
        return None
    start, end = map(parse_stamp, stamps)
    if end < start:
        warn(line, "the cue ends before it starts")
    text = event["text"]
    event["style"] = event.get("style", "").strip().lstrip("*")
    style = styles.get(event["style"], PLAIN_STYLE)
    extras = {
        f"ass.{name}": event[name].strip()
        for name, usual in _KEPT_FIELDS.items()
        if event.get(name, "").strip().lstrip("0") not in ("", usual)
    }
    if ass_text.has_styling(text):
        extras["ass.text"] = text
    if tags := ass_text.opening_tags(text):
        extras["ass.tags"] = tags
    words = _read_words(text, start, end, style)
    cue = _with_speakers(
        Cue(start, end, words, extras=extras), event.get("name", event.get("actor", ""))
    )
    return placed(cue, ass_text.stated_position(text) or int(style["alignment"]))


def _read_words(text: str, start: float, end: float, style: AssStyle) -> tuple[Word, ...]:
    return words_from_runs(
        list(ass_text.runs(text, start, italic=style["italic"] != "0")), start, end
    )


def _with_speakers(cue: Cue, field: str) -> Cue:
    if not field.strip():
        return cue
    lines, names = cue.lines, field.strip().split(_BETWEEN_NAMES)
    if len(names) != len(lines):
        names = [field.strip()] * len(lines)
    words = (
        replace(word, speaker=name)
        for line, name in zip(lines, names, strict=True)
        for word in line
    )
    return replace(cue, words=tuple(words))


def write(document: Document, options: ExportOptions, *, ssa: bool = False) -> str:
    style = style_of(document)
    kept = {} if options.restyle else document.extras
    width, height = options.picture or usual_picture(style)
    info = f"PlayResX: {width}\nPlayResY: {height}\n{_RENDERING}"
    top_margin = f"{place_in(style, width, height).top:.0f}"
    imported = "ass.styles" in kept
    if imported:
        styles = [
            read_style(line, field_names(ASS_FIELDS)) for line in kept["ass.styles"].split("\n")
        ]
    else:
        mirrored = any(is_right_to_left(cue.text) for cue in document.cues)
        styles = [look_as_style(style, width, height, right_to_left=mirrored)]
    highlight = (
        (style.look.highlight and not imported) if options.highlight is None else options.highlight
    )
    lit = ass_colour(style.look.highlight_colour) if highlight else None
    by_name = {style["name"]: style for style in styles}

    lines = [
        "[Script Info]",
        "ScriptType: v4.00" + "+" * (not ssa),
        kept.get("ass.info", "") if imported else info,
    ]
    if document.frame_rate:
        lines.append("Frame Rate: {}/{}".format(*document.frame_rate))
    lines += [
        "",
        f"[V4{'' if ssa else '+'} Styles]",
        f"Format: {SSA_FIELDS if ssa else ASS_FIELDS}",
    ]
    lines += [f"Style: {style_line(style, ssa=ssa)}" for style in styles]
    lines += [
        "",
        "[Events]",
        f"Format: {_EVENT_FIELDS.replace('Layer', 'Marked') if ssa else _EVENT_FIELDS}",
    ]
    times = rounded_times(document.cues, 100, down=document.frame_rate is not None)
    for cue, (start, end) in zip(document.cues, times, strict=True):
        extras = {
            key: value
            for key, value in cue.extras.items()
            if not options.restyle or key == "position"
        }
        own = by_name.get(extras.get("ass.style", "Default"), styles[0])
        extras.setdefault("ass.style", own["name"])
        position = position_of(cue)
        if not imported and position == BOTTOM:
            position = int(own["alignment"])
        elif not imported and position == TOP and top_margin != own["marginv"]:
            extras["ass.marginv"] = top_margin
        cue = replace(cue, start=start, end=end, extras=extras)
        event = _event(cue, start, end, _text(cue, own, position, lit, ssa))
        lines.append(f"Dialogue: {'Marked=0,' + event.partition(',')[2] if ssa else event}")
    lines += [kept["ass.events"]] if "ass.events" in kept else []
    lines += ["", kept["ass.sections"].strip()] if "ass.sections" in kept else []
    return "\n".join(lines) + "\n"


def _text(cue: Cue, style: AssStyle, position: int, lit: str | None, ssa: bool) -> str:
    source, usual = cue.extras.get("ass.text"), int(style["alignment"])
    if (
        source
        and not lit
        and (ass_text.stated_position(source) or usual) == position
        and same_content(_read_words(source, 0, 0, style), cue)
    ):
        return source
    tags = cue.extras.get("ass.tags", "")
    if position != usual:
        tags += rf"\a{SSA_POSITIONS[position - 1]}" if ssa else rf"\an{position}"
    italic = style["italic"] != "0"
    if lit:
        text = ass_text.highlighted_text(cue, style["primarycolour"], lit, italic=italic)
    else:
        text = ass_text.plain_text(cue, italic=italic)
    return f"{{{tags}}}{text}" if tags else text


def _event(cue: Cue, start: float, end: float, text: str) -> str:
    layer, style, *rest = (
        cue.extras.get(f"ass.{name}", usual) for name, usual in _KEPT_FIELDS.items()
    )
    stamps = (format_clock(round(time, 2))[:-1].removeprefix("0") for time in (start, end))
    return ",".join([layer, *stamps, style, _names(cue.lines), *rest, text])


def _names(lines: Sequence[Sequence[Word]]) -> str:
    names = [one_line(line[0].speaker or "").replace(",", ";") for line in lines]
    return _BETWEEN_NAMES.join(
        names if len(set(names)) > 1 else [name for name, _ in groupby(names)]
    )
