import pytest

from app.speech.live.agreement import Agreement, as_continuation, words_after
from app.subtitles.model import Word, join_words
from app.subtitles.text import split_words


def test_words_are_committed_once_two_passes_agree_and_more_follows():
    agreement = Agreement()
    steps = [
        ("The whether.", ""),
        ("The weather will.", "The"),
        ("weather will, be", "weather will,"),
        ("be", ""),
        ("", ""),
        ("be cold", ""),
    ]
    for guess, confirmed in steps:
        assert join_words(agreement.propose(split_words(guess))) == confirmed
    assert join_words(agreement.committed) == "The weather will,"
    assert join_words(agreement.tentative) == "be cold"


def test_a_doubted_word_waits_for_a_third_pass():
    agreement = Agreement()
    guess = [Word(text, 0, 0, confidence=odds) for text, odds in [("In", 0.9), ("Perth", 0.4)]]
    guess += split_words("we met")
    assert join_words(agreement.propose(guess)) == ""
    assert join_words(agreement.propose(guess)) == "In"
    assert join_words(agreement.propose(guess[1:])) == "Perth we"


def test_wild_guesses_wait_until_sense_follows_them():
    agreement = Agreement()
    wild = [Word(text, 0, 0, confidence=0.1) for text in ("I'll", "be", "showing")]
    assert [agreement.propose(wild) for _ in range(4)] == [[]] * 4
    followed = [*wild, *split_words("the cases")]
    assert join_words(agreement.propose(followed)) == ""
    assert join_words(agreement.propose(followed)) == "I'll be showing the"


@pytest.mark.parametrize(
    ("committed", "heard", "following"),
    [
        ("", "Hello there", "Hello there"),
        ("Good morning.", "good morning, and welcome", "and welcome"),
        ("No, no,", "No, no, no, no.", "no, no."),
        ("I like ice cream", "I like icecream a lot", "a lot"),
        ("We sat on the", "Well, we sat on a mat", "mat"),
        ("It is twenty past", "It is 20 past nine", "nine"),
        ("All of it was said", "All of it", ""),
        ("Some words", "", ""),
    ],
)
def test_a_later_pass_adds_only_what_is_new(committed, heard, following):
    assert join_words(words_after(split_words(committed), split_words(heard))) == following


@pytest.mark.parametrize(
    ("added", "whole"),
    [(", however", "The dog however"), ("'s here", "The dog's here"), ("'Rex'", "The dog 'Rex'")],
)
def test_the_end_of_a_committed_word_is_not_a_word_of_its_own(added, whole):
    assert join_words(split_words("The dog") + as_continuation(split_words(added))) == whole


def test_characters_are_neither_lost_nor_doubled_when_phrases_shift():
    heard = [Word(text, 0, 0, space_before=False) for text in ("今日は", "天気予報を", "見ます。")]
    committed = [heard[0], Word("天気", 0, 0, space_before=False)]
    assert join_words([*committed, *words_after(committed, heard)]) == join_words(heard)
