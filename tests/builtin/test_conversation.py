from datetime import UTC, datetime

import pytest

from afterturn.distil.builtin.distiller import BuiltinDistiller
from afterturn.distil.builtin.standing import are_standing
from afterturn.distil.contract import Guidance, Sentence, Turn, WorkCounts
from tests.builtin.test_memory_made import learnt
from tests.support.api import assistant
from tests.support.distilling import moment, page

HOME = "I live in Tartu."


async def proposed(text, *, by_user=True, counts=None):
    turn = Turn(by_user, "s", moment("2025-06-04"), text, (Sentence(1, text, text),))
    return await BuiltinDistiller(counts).distil([turn], Guidance())


@pytest.mark.parametrize(
    ("question", "answer", "facts"),
    [
        ("Happy to help. Which plan are you on?", "pro", ["Which plan are you on? pro"]),
        ("Should I always send invoices there?", "yes always", ["Should I always send invoices there? yes always"]),
        ("Where do you live?", HOME, [HOME]),
        ("Anything else?", "I'm allergic to walnuts.", ["I'm allergic to walnuts."]),
        ("Did that fix it?", "yes", []),
        ("Which plan are you on?", "no idea", []),
        ("What's the code we sent you?", "551902", []),
    ],
)
async def test_a_short_answer_is_kept_with_its_question_if_it_lasts(question, answer, facts):
    assert (await learnt(page(assistant(question), answer))).facts == facts


@pytest.mark.parametrize(
    ("said", "reply", "remark", "fact"),
    [
        ("We have 12 seats.", "Noted.", "sorry i meant 17", "We have 17 seats."),
        ("I swim on Mondays.", "Noted.", "sorry i meant tuesdays", "I swim on Mondays. (sorry i meant tuesdays)"),
        ("I have a spaniel.", "Lovely!", "She is seven.", "I have a spaniel. She is seven."),
        ("We have 12 seats.", "Which page are you on?", "sorry i meant 17", "We have 12 seats."),
    ],
)
async def test_the_next_message_can_mend_or_add_to_a_fact(said, reply, remark, fact):
    assert (await learnt(page(said, assistant(reply), remark))).facts == [fact]


@pytest.mark.parametrize("remark", ["Forget that.", "That was wrong.", "it's my brother's, not mine"])
async def test_a_bare_retraction_takes_back_the_last_message(remark):
    memory = await learnt(page(HOME, "I have a walnut allergy.", assistant("Noted."), remark))
    assert memory.facts == [HOME]


async def test_a_denial_of_the_assistants_answer_takes_nothing_back():
    asked = page("I'm vegan. What can I cook?", assistant("Try a cheese omelette."), "That was wrong.")
    assert (await learnt(asked)).facts == ["I'm vegan."]


async def test_a_request_to_forget_removes_its_subject_and_is_not_stored():
    memory = await learnt(
        page(HOME, "My wife is a dentist.", "My wife loves sailing."),
        page("please forget what I said about my wife", on="2024-04-01"),
    )
    assert memory.facts == [HOME]


@pytest.mark.parametrize(
    ("said", "end"),
    [
        ("I'm staying in York this week", datetime(2025, 6, 9, tzinfo=UTC)),
        ("my voucher expires on the 24th", datetime(2025, 6, 25, tzinfo=UTC)),
        ("out of office until 4 January", datetime(2026, 1, 5, tzinfo=UTC)),
        ("My surgery is tomorrow", None),
        ("I go swimming every Friday.", None),
    ],
)
async def test_only_a_temporary_state_expires(said, end):
    assert [fact.expire_time for fact in await proposed(said)] == [end]


@pytest.mark.parametrize(
    ("said", "kept"),
    [("I've refunded the duplicate charge.", True), ("Let me check.", False), ("Oslo is in Norway.", False)],
)
async def test_of_the_assistants_words_only_deeds_and_promises_are_kept(said, kept):
    assert [fact.path for fact in await proposed(said, by_user=False)] == ["/assistant.md"] * kept


@pytest.mark.parametrize(("said", "count"), [("Asun Tampereella ja olen opettaja.", 1), (HOME, 0), ("ok", 0)])
async def test_a_message_in_another_language_is_counted(said, count):
    counts = WorkCounts()
    await proposed(said, counts=counts)
    assert counts.items_in_other_languages == count


def test_standing_facts_are_told_in_the_first_and_the_third_person():
    standing = ["Never use emojis.", "Prefers answers in French.", "I'm allergic to walnuts.", "User is deaf."]
    ordinary = [HOME, "Enjoys jazz.", "I go jogging on Sundays.", "The office is in Leeds."]
    assert are_standing(standing + ordinary) == [True] * 4 + [False] * 4
