import random

import pytest

CALL_EACH = """async ([name, calls]) => {
    const module = await import("/console/static/ui/line-diff.js");
    return calls.map((texts) => module[name](...texts.map((lines) => lines.join("\\n"))));
}"""


@pytest.fixture
def call_each(page):
    return lambda name, calls: page.evaluate(CALL_EACH, [name, calls])


async def test_a_diff_holds_both_texts_in_order_and_spares_untouched_lines(call_each):
    chance = random.Random(0)
    pairs = [[chance.choices("abcdef", k=chance.randrange(8)) for _ in range(2)] for _ in range(300)]
    for (before, after), diff in zip(pairs, await call_each("diffLines", pairs), strict=True):
        assert [line["text"] for line in diff if line["kind"] != "added"] == before
        assert [line["text"] for line in diff if line["kind"] != "removed"] == after

    section_added, last_moved_up = [["a", "", "b"], ["new", "", "a", "", "b"]], [list("abcd"), list("dabc")]
    diffs = await call_each("diffLines", [section_added, last_moved_up])
    assert [[line["text"] for line in diff if line["kind"] != "kept"] for diff in diffs] == [["new", ""], ["d", "d"]]


async def test_a_merge_makes_both_sides_changes_and_keeps_the_order_of_each(call_each):
    chance = random.Random(0)
    base = list("abcdefgh")

    def edited(side):
        lines = [line for line in base if chance.random() < 0.8]
        for number in range(chance.randrange(4)):
            lines.insert(chance.randint(0, len(lines)), f"{side} {number}")
        return lines

    cases = [[base, edited("mine"), edited("theirs")] for _ in range(300)]
    for (_, mine, theirs), text in zip(cases, await call_each("mergeLines", cases), strict=True):
        merged = text.splitlines()
        assert sorted(merged) == sorted({*mine, *theirs} - {line for line in base if line not in {*mine} & {*theirs}})
        for side in (mine, theirs):
            assert [line for line in merged if line in side] == [line for line in side if line in merged]
