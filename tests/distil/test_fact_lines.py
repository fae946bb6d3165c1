from hypothesis import given, settings
from hypothesis import strategies as st

from afterturn.formats.fact_lines import as_fact, blocks, facts

markdown = st.lists(
    st.sampled_from(["a", "b c", " ", "\n", "\r\n", "- ", "1. ", "# ", "```", "~~~", "|", "\u2028"])
).map("".join)


def test_a_fact_is_a_line_without_its_marker():
    content = "# Food\r\n\r\n- Likes tea\r\n  * green\n1. Boil water\n---\n-5 °C is too cold\n#hashtag"
    assert facts(content) == ["Likes tea", "green", "Boil water", "-5 °C is too cold", "#hashtag"]
    assert {block.heading for block in blocks(content)} == {"Food"}


def test_a_fenced_block_is_one_fact():
    assert facts("Run:\n```sh\n# build\nmake\n```\nDone") == ["Run:", "```sh\n# build\nmake\n```", "Done"]
    assert facts("```\nnever closed\nstill code") == ["```\nnever closed\nstill code"]


@settings(derandomize=True, deadline=None)
@given(markdown)
def test_blocks_join_up_to_the_content(content):
    assert "".join(block.raw for block in blocks(content)) == content


@settings(derandomize=True, deadline=None)
@given(markdown)
def test_any_text_can_be_made_one_fact_that_leaves_its_neighbours_alone(text):
    fact = as_fact(text)
    assert facts(f"before\n{fact}\nafter") == ["before", *filter(None, [fact]), "after"]
