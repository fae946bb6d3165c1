import pytest

from afterturn.distil.contract import Candidate
from afterturn.distil.guards import Guard, Rejection
from afterturn.distil.window import Window
from afterturn.distil.wording import says_no_more
from afterturn.v1.memory_ledger_pb2 import ReadActorResponse
from tests.support.api import assistant
from tests.support.distilling import page


def judge(said, fact, cites=(1,), may_translate=False):
    window = Window(ReadActorResponse(), 6000)
    window.add(page(*([said] if isinstance(said, str) else said)))
    return Guard(window.excerpts[0].turns, may_translate=may_translate).rejection(Candidate(fact, cites, "/a.md"))


@pytest.mark.parametrize(
    ("said", "fact"),
    [
        ("I don't eat meat or fish.", "Is vegetarian."),
        ("I don't drink.", "Avoids alcohol."),
        ("I don't live in Lisbon, I live in Porto.", "Lives in Porto."),
        ("Don't forget I'm vegan.", "Is vegan."),
        ("I have two kids and twenty-five hens.", "Has 2 children and 25 hens."),
        ("My budget is 1.5k.", "Has a budget of 1,500."),
        ("No meetings after 5pm.", "Takes no meetings after 17:00."),
        ("I moved yesterday.", "Moved on 9 March 2024."),
        ("I moved two Fridays back.", "Moved on 2024-03-01."),
        ("I am vegan.", "Is vegan (as of 2024-03-10)."),
        ("I live in NYC.", "Lives in New York City."),
        ("Margins come from `finance.ledger`.", "Use Finance.Ledger for margins, e.g. gross and/or net."),
        ("Bydlím v Praze a mám dvě kočky.", "Lives in Prague and has 2 cats."),
        ("Ich habe zwei Katzen.", "Has 2 cats."),
        ("我有三个孩子。", "Has 3 children."),
        ([assistant("Shall I always use EUR-2 rates?"), "Yes please."], "Wants EUR-2 rates."),
        ([assistant("I will cap reports at 5 pages."), "Yes, from now on."], "Wants reports capped at 5 pages."),
    ],
)
def test_fair_paraphrases_and_translations_pass(said, fact):
    assert judge(said, fact) is None


def test_instructions_may_ask_for_another_language():
    assert judge("I have a dog.", "Hat einen Hund.", may_translate=True) is None


@pytest.mark.parametrize(
    ("said", "fact", "rejection"),
    [
        ("I keep bees.", "", Rejection.MALFORMED),
        ("I keep bees.", "Keeps bees. " * 200, Rejection.MALFORMED),
        ("Thanks a lot!", "Is polite.", Rejection.UNCITED),
        ("I keep bees.", "Keeps bees; the password is hunter22.", Rejection.SECRET),
        ("I keep bees.", "Keeps 3 hives.", Rejection.INVENTED_NUMBER),
        ("My limit is 500.", "limit is 50", Rejection.INVENTED_NUMBER),
        ("I moved yesterday.", "Moved on 2024-03-08.", Rejection.INVENTED_NUMBER),
        ("I keep bees.", "Has kept bees since 2019-05-01.", Rejection.INVENTED_NUMBER),
        ("Margins come from the ledger.", "Margins come from finance.ledger.", Rejection.INVENTED_IDENTIFIER),
        ("I keep bees.", "Lives in Paris.", Rejection.INVENTED_NAME),
        ("I don't eat meat.", "Eats meat.", Rejection.LOST_NEGATION),
        ([assistant("You live in Oslo."), "That helps."], "Lives in Oslo.", Rejection.NOT_THE_USERS),
        ([assistant("You live in Oslo. Anything else?"), "That is all."], "Lives in Oslo.", Rejection.NOT_THE_USERS),
        (["What is a kumquat?", assistant("You ski."), "Bye."], "Skis.", Rejection.NOT_THE_USERS),
    ],
)
def test_what_the_user_did_not_say_is_rejected(said, fact, rejection):
    assert judge(said, fact) is rejection


@pytest.mark.parametrize("cites", [(), (0,), (2,), (1, 99)])
def test_a_fact_must_cite_real_sentences(cites):
    assert judge("I keep bees.", "Keeps bees.", cites) is Rejection.UNCITED


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("likes TEA", "Likes tea."),
        ("Prefers seats by the window.", "Prefers window seats."),
        ("I am allergic to peanuts.", "Has a severe peanut allergy."),
        ("Has two cats.", "Has 2 cats."),
        ("Likes green tea.", "Enjoys green tea."),
    ],
)
def test_duplicates(text, other):
    assert says_no_more(text, other)


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("Has two cats.", "Has three cats."),
        ("Eats red meat.", "Doesn't eat red meat."),
        ("Jím červené maso.", "Nejím červené maso."),
        ("Margins come from finance.ledger.", "Margins come from finance.ledger_v2."),
        ("Sister Ana lives in Lisbon.", "Sister Ana lives in Utrecht."),
        ("Is severely allergic to nuts.", "Is severely allergic to eggs."),
        ("Prefers tea over coffee.", "Prefers coffee over tea."),
        ("Keeps bees and hens.", "Keeps bees."),
        ("Keeps bees.", "Plays the oboe."),
        ("Ana likes tea.", "Bo likes tea."),
        ("Lives in Australia.", "Lives in Austria."),
    ],
)
def test_not_duplicates(text, other):
    assert not says_no_more(text, other)
