"""Reading TTML and DFXP, whatever their namespaces, with inherited styles and nested times."""

import html
import re
from collections.abc import Iterator
from typing import Any, TypeAlias

from lxml import etree

from app.base.errors import WordcueError
from app.subtitles.formats.blocks import Warn
from app.subtitles.formats.runs import ENTITY, Run, one_line, placed, words_from_runs
from app.subtitles.formats.ttml_write import REGIONS
from app.subtitles.model import Cue, Document

Element: TypeAlias = Any
Attributes: TypeAlias = dict[str, str]

_NUMBER = r"\d{1,15}(?:\.\d{1,15})?"
_CLOCK = re.compile(rf"(\d{{1,4}}):(\d\d):(\d\d(?:[.,]\d+)?)(?:[:;]({_NUMBER}))?")
_OFFSET = re.compile(rf"({_NUMBER})(h|ms|m|s|f|t)?")
_PAIR = re.compile(rf"({_NUMBER})(%|px) +({_NUMBER})\2")
_LOOSE_AMPERSAND = re.compile(rf"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?:{ENTITY})?", re.DOTALL)
_NOT_INHERITED = ("id", "style", "begin", "end", "dur", "timeContainer")


class _BadTimeError(ValueError):
    pass


def read(text: str, warn: Warn) -> Document:
    if "<!ENTITY" in text:
        raise WordcueError("it declares XML entities, which subtitles have no need of")
    text = _LOOSE_AMPERSAND.sub(_as_xml, re.sub(r"\A\s*<\?xml[^>]*\?>", _keep_line_ends, text))
    parser = etree.XMLParser(
        encoding="utf-8",
        recover=True,
        resolve_entities=False,
        remove_comments=True,
        remove_pis=True,
    )
    root = etree.fromstring(text.encode(), parser)
    if root is None or _name(root.tag) != "tt":
        raise WordcueError("it is XML but not TTML")
    for error in parser.error_log.filter_from_fatals():
        warn(error.line, f"the XML is damaged ({error.message.strip()})")
    return _Reader(root, warn).document()


def _keep_line_ends(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def _as_xml(match: re.Match[str]) -> str:
    """Files in the wild have HTML's entities and bare ampersands."""
    return match[0] if match[0][0] == "<" else html.escape(html.unescape(match[0]))


def _name(tag: Any) -> str:
    return str(tag).rpartition("}")[2].rpartition(":")[2]


def _attributes(element: Element) -> Attributes:
    return {_name(key): value.strip() for key, value in element.attrib.items()}


def _positive(text: str | None, otherwise: int) -> int:
    return int(text) if text and re.fullmatch(r"[1-9]\d{0,11}", text) else otherwise


class _Reader:
    def __init__(self, root: Element, warn: Warn) -> None:
        self._root, self._warn = root, warn
        self._top = top = _attributes(root)
        times, _, over = top.get("frameRateMultiplier", "").replace(":", " ").partition(" ")
        self._nominal = _positive(top.get("frameRate"), 30)
        self._rate = self._nominal * _positive(times, 1), _positive(over.strip(), 1)
        self._ticks = _positive(top.get("tickRate"), self._nominal if "frameRate" in top else 1)
        self._language = top.get("lang") or None
        self._defined = {
            (_name(element.tag), _attributes(element).get("id")): element
            for element in root.iter()
            if _name(element.tag) in ("style", "region", "agent")
        }
        self._resolved: dict[Element, Attributes] = {}

    def document(self) -> Document:
        bodies = [child for child in self._root if _name(child.tag) == "body"]
        cues = [cue for body in bodies for cue in self._cues(body, {}, 0.0, None)]
        cues.sort(key=lambda cue: cue.start)
        frame_rate = self._rate if "frameRate" in self._top else None
        return Document(cues=tuple(cues), language=self._language, frame_rate=frame_rate)

    def _style(self, element: Element, depth: int = 0) -> Attributes:
        """Return an element's own attributes over those of the styles that it names."""
        if element in self._resolved:
            return self._resolved[element]
        own = _attributes(element)
        sources = [self._defined.get(("style", name)) for name in own.get("style", "").split()]
        sources += [child for child in element if _name(child.tag) == "style"]
        style: Attributes = {}
        for source in sources:
            if source is not None and depth < 16:
                style |= self._style(source, depth + 1)
        style |= {key: value for key, value in own.items() if key not in _NOT_INHERITED}
        if _name(element.tag) in ("style", "region"):
            self._resolved[element] = style
        return style

    def _seconds(self, text: str) -> float:
        frame = self._rate[1] / self._rate[0]
        if clock := _CLOCK.fullmatch(text):
            minutes = int(clock[1]) * 60 + int(clock[2])
            seconds, frames = minutes * 60 + float(clock[3].replace(",", ".")), float(clock[4] or 0)
            if self._top.get("timeBase") != "smpte":
                return seconds + frames * frame
            if self._top.get("dropMode") == "dropNTSC":
                frames -= self._nominal // 15 * (minutes - minutes // 10)
            return (seconds * self._nominal + frames) * frame
        if offset := _OFFSET.fullmatch(text):
            units = {"h": 3600, "m": 60, "ms": 0.001, "f": frame, "t": 1 / self._ticks}
            return float(offset[1]) * units.get(offset[2], 1)
        raise _BadTimeError(text)

    def _interval(
        self, element: Element, base: float, limit: float | None
    ) -> tuple[float, float | None]:
        own = _attributes(element)
        begins = round(base + self._seconds(own.get("begin", "0s")), 6)
        if "end" in own:
            return begins, round(base + self._seconds(own["end"]), 6)
        return begins, round(begins + self._seconds(own["dur"]), 6) if "dur" in own else limit

    def _cues(
        self, element: Element, inherited: Attributes, base: float, limit: float | None
    ) -> Iterator[Cue]:
        style = inherited | self._style(element)
        try:
            begins, ends = self._interval(element, base, limit)
            if _name(element.tag) == "p":
                yield from self._cue(element, style, begins, ends)
                return
        except _BadTimeError as error:
            self._warn(
                element.sourceline,
                f'the time "{str(error)[:40]}" cannot be read, so the cue is left out',
            )
            return
        in_turn = _attributes(element).get("timeContainer") == "seq"
        for child in element:
            if _name(child.tag) in ("div", "p"):
                for cue in self._cues(child, style, begins, ends):
                    begins = cue.end if in_turn else begins
                    yield cue

    def _cue(
        self, element: Element, style: Attributes, begins: float, ends: float | None
    ) -> Iterator[Cue]:
        region = self._defined.get(("region", style.get("region")))
        style = ({} if region is None else self._style(region)) | style
        colours: set[str] = set()
        runs = list(self._runs(element, style, begins, Run(""), colours))
        if ends is None:
            timed = [(run.time, run.until) for run in runs if run.time is not None and run.until]
            if not timed:
                self._warn(element.sourceline, "the cue has no end time, so it is left out")
                return
            begins, ends = min(span[0] for span in timed), max(span[1] for span in timed)
        if ends < begins:
            self._warn(element.sourceline, "the cue ends before it starts")
        position, extras = self._layout(style)
        if len(colours) == 1 and colours.isdisjoint(("", "white", "#ffffff", "#ffffffff")):
            extras["ttml.colour"] = colours.pop()
        elif len(colours) > 1:
            extras["ttml.colours"] = "several"
        words = words_from_runs(runs, begins, ends, self._language)
        yield placed(Cue(begins, ends, words, extras=extras), position)

    def _runs(
        self, element: Element, style: Attributes, base: float, timed: Run, colours: set[str]
    ) -> Iterator[Run]:
        state = timed._replace(
            italic=style.get("fontStyle") in ("italic", "oblique"), speaker=self._speaker(style)
        )
        preserve = style.get("space", self._top.get("space")) == "preserve"

        def run(text: str | None) -> Run:
            if text and text.strip():
                colours.add(style.get("color", "").lower())
            return state._replace(
                text=(text or "") if preserve else (text or "").replace("\n", " ")
            )

        yield run(element.text)
        for child in element:
            inner = style | self._style(child)
            if _name(child.tag) == "br":
                yield state._replace(text="\n")
            elif _name(child.tag) == "span" and inner.get("ruby") not in ("text", "delimiter"):
                begins, ends = self._interval(child, base, None)
                span = Run("", time=begins, until=ends) if "begin" in child.attrib else timed
                yield from self._runs(child, inner, begins, span, colours)
            yield run(child.tail)

    def _speaker(self, style: Attributes) -> str | None:
        agent = self._defined.get(("agent", style.get("agent"))) if "agent" in style else None
        name = "" if agent is None else one_line("".join(agent.itertext()))
        return name or style.get("agent") or None

    def _layout(self, style: Attributes) -> tuple[int, Attributes]:
        origin, extent = self._percent(style.get("origin")), self._percent(style.get("extent"))
        align = style.get("displayAlign", "before")
        column = {"left": 0, "start": 0, "right": 2, "end": 2}.get(style.get("textAlign", ""), 1)
        if origin is None or extent is None:
            stated = style.get("displayAlign") if "origin" not in style else None
            return {"before": 6, "center": 3}.get(stated or "", 0) + column + 1, {}
        height = origin[1] + extent[1] * {"center": 0.5, "after": 1}.get(align, 0)
        row = 2 if height < 34 else 1 if height < 66 else 0
        area = "{:g}% {:g}%|{:g}% {:g}%|".format(*origin, *extent) + align
        return 3 * row + column + 1, {} if area in REGIONS else {"ttml.region": f"{row}|{area}"}

    def _percent(self, text: str | None) -> tuple[float, float] | None:
        pair = _PAIR.fullmatch(text or "")
        if pair and pair[2] == "%":
            return float(pair[1]), float(pair[3])
        whole = _PAIR.fullmatch(self._top.get("extent", ""))
        if pair and whole and float(whole[1]) and float(whole[3]):
            return 100 * float(pair[1]) / float(whole[1]), 100 * float(pair[3]) / float(whole[3])
        return None
