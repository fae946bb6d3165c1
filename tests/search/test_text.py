"""How text becomes passages and terms."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterturn.memory.search.passages import entry_passages
from afterturn.search.keywords import K1, B, KeywordIndex, document
from afterturn.search.passages import MAX_PASSAGE_BYTES, split_passages
from afterturn.search.terms import content_terms, identifiers, spoken_dates, terms


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("钢琴", "我很喜欢弹钢琴和品茶"),
        ("猫", "我养了一只猫"),
        ("ラーメン", "好きな食べ物はﾗｰﾒﾝです"),
        ("서울", "저는 서울에서 삽니다"),
        ("กาแฟ", "ฉันชอบดื่มกาแฟตอนเช้า"),
        ("दिल्ली", "मैं दिल्ली में रहता हूँ।"),
        ("coracao", "Fez uma cirurgia ao CORAÇÃO"),
        ("Łódź", "Mieszka w Lodz"),
        ("strasse", "Wohnt in der Straße"),
        ("istanbul", "İSTANBUL'da yaşıyor"),
        ("ёлка", "Купил ЕЛКА"),
        ("مدرسة", "يعمل في مَدْرَسَة"),
        ("iphone", "我用iPhone拍照"),
        ("painted", "Enjoys painting"),
        ("app/main.py", "Start at src/app/main.py."),
        ("user id", "The column is user_id"),
        ("null pointer exception", "It died with a NullPointerException."),
        ("max retry count", "Set maxRetryCount to 3"),
        ("http server", "Subclass HTTPServer"),
    ],
)
def test_a_text_holds_every_term_of_the_query(query, text):
    assert terms(query)
    assert set(terms(query)) <= set(terms(text))


@pytest.mark.parametrize(
    ("query", "text"), [("琴钢", "弹钢琴"), ("main/app", "app/main"), ("ガス", "カス"), ("दिल", "दाल")]
)
def test_order_and_meaningful_marks_count(query, text):
    assert not set(terms(query)) <= set(terms(text))


def test_inflections_of_other_languages_share_a_term():
    assert set(terms("kočky")) & set(terms("kočkou"))


def test_function_words_are_dropped_unless_they_are_the_whole_query():
    assert content_terms("Where is the car?") == ["car"]
    assert content_terms("The Who") == ["the", "who"]


def test_identifiers_are_whole_and_plain_words_are_none():
    assert identifiers("A well-known order, ORD-1042, is in (src/a.py) since 2024") == ["=ord-1042", "=src/a.py"]


def test_dates_are_spelled_out_and_impossible_ones_skipped():
    assert spoken_dates("2024-13-45 or 2024-03-22T10:00:00Z") == "22 22nd March 3月 2024"


def test_keyword_scores_are_bm25():
    index = KeywordIndex([document(text.split()) for text in ("a a b", "b", "c d")])
    rare, common = math.log(1 + 2.5 / 1.5), math.log(1 + 1.5 / 2.5)

    def gain(count, length):
        return count * (K1 + 1) / (count + K1 * (1 - B + B * length / 2))

    expected = [rare * gain(2, 3) + common * gain(1, 3), common * gain(1, 1), 0]
    assert index.scores(["a", "b"]) * (rare + common) == pytest.approx(expected)


def test_an_entry_is_known_by_its_description_and_headings_or_else_its_path():
    assert entry_passages("/a.md", "Food", "## Allergies\n\n", has_facts=True) == ["Food", "Allergies"]
    assert [entry_passages("/a.md", "", "", has_facts) for has_facts in (True, False)] == [[], ["/a.md"]]


def test_a_long_line_is_cut_between_sentences():
    line = " ".join(f"Sentence number {number} says little." for number in range(60))
    passages = split_passages(line)
    assert len(passages) > 1
    assert all(passage.endswith("little.") for passage in passages)


@given(st.text("ab 中。.", max_size=40), st.integers(1, 100))
def test_cutting_loses_nothing_and_keeps_pieces_short(unit, repeats):
    line = "".join(f"x{number}y{unit}" for number in range(repeats))
    pieces = split_passages(line)
    assert "".join(pieces).replace(" ", "") == line.replace(" ", "")
    assert max(map(len, pieces)) <= MAX_PASSAGE_BYTES + 2


@given(st.text(), st.text())
def test_any_text_holds_its_own_terms_wherever_it_stands(text, other):
    assert set(content_terms(text)) <= set(terms(f"{other} , {text}"))
