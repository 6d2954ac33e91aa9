import pytest

from app.base.errors import WordcueError
from app.subtitles.model import Document
from app.subtitles.search import Query, Search
from tests.support.editor import said, story
from tests.support.keys import press, write


@pytest.mark.parametrize(
    ("query", "count"),
    [
        (Query("the"), 3),
        (Query("The", match_case=True), 1),
        (Query("no"), 2),
        (Query("no", whole_word=True), 0),
        (Query("wave from"), 1),
        (Query("dawn. Nobody"), 1),
        (Query("w.ll"), 0),
        (Query(r"\bwa\w+", is_pattern=True), 3),
        (Query("x*", is_pattern=True), 0),
    ],
)
def test_options_decide_what_matches(query, count):
    assert len(Search(Document(tuple(story())), query)) == count


def test_a_pattern_that_never_ends_is_given_up():
    with pytest.raises(WordcueError, match="too long"):
        Search(Document((said(0, "a" * 60 + "!"),)), Query("(a|aa)+$", is_pattern=True))


def test_finding_steps_through_the_matches_and_round(editor):
    press("Ctrl+F")
    write("the\n")
    press("Return")
    assert (editor.session.row, editor.page.find_bar.status.text()) == (1, "2 of 3")
    press("Escape", "F3")
    assert (editor.session.row, editor.selected_text, editor.player.position) == (2, "the", 8.8)
    press("F3")
    assert editor.session.row == 0
    press("Shift+F3")
    assert editor.session.row == 2


def test_replacing_one_goes_on_past_the_new_text(editor):
    press("Ctrl+H")
    write("the\n")
    press("Tab")
    write("the other\n\n")
    assert editor.texts[0] == "the other ship left at dawn."
    assert editor.texts[1].endswith("from the other harbor wall.")
    assert editor.texts[2] == "By noon the coast was gone."


def test_replacing_all_with_groups_is_one_step_that_keeps_other_times(editor):
    before = editor.cues
    press("Ctrl+H")
    editor.page.find_bar.is_pattern.click()
    write("(dawn|noon)")
    press("Tab")
    write(r"early \1")
    editor.page.find_bar.replace_all.setFocus()
    press("Return")
    editor.wait(lambda: editor.page.find_bar.status.text() == "Replaced: 2")
    assert editor.texts[::2] == [
        "The ship left at early dawn.",
        "By early noon the coast was gone.",
    ]
    assert editor.cues[2].words[2:] == before[2].words[1:]
    press("Escape", "Ctrl+Z")
    assert editor.cues == before


def test_a_broken_pattern_is_explained(editor):
    press("Ctrl+F")
    editor.page.find_bar.is_pattern.click()
    write("(\n")
    assert "not a regular expression" in editor.page.find_bar.status.text()
