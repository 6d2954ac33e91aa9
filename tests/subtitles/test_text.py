import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.subtitles.model import Word, join_words
from app.subtitles.text import ends_sentence, is_sound_label, split_words, spread_times

LINE = st.lists(st.text("ab.[](「」、の東京กิ้😀\xa0", min_size=1).filter(str.strip), min_size=1).map(
    " ".join
)


@given(st.lists(LINE, min_size=1, max_size=3).map("\n".join))
def test_words_join_to_the_text_again(text):
    words = spread_times(split_words(text), 1, 2)
    assert join_words(words, line_breaks=True) == text
    assert (words[0].start, words[-1].end) == pytest.approx((1, 2))


def test_lines_of_chinese_join_without_a_space():
    assert join_words(split_words("我们明天\n去北京。")) == "我们明天去北京。"


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("So [door slams] then", ["[door slams]"]),
        ("(computer playing\na melody)", ["(computer playing", "a melody)"]),
        ("♪ la la ♪", ["♪", "♪"]),
        ("Ha (laughs) the agency (NASA) said (and I agree) a[0]", ["(laughs)"]),
    ],
)
def test_sound_labels(text, labels):
    assert [word.text for word in split_words(text) if is_sound_label(word)] == labels


def test_sentence_ends():
    assert all(
        ends_sentence(Word(text, 0, 0)) for text in ("go.", 'why?"', "です。", "ماذا؟", "I.")
    )
    assert not any(ends_sentence(Word(text, 0, 0)) for text in ("Mr.", "J.", "U.S.", "so,", "e.g."))
