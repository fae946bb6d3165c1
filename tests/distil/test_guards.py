import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from afterturn.distil.doubts import Support
from afterturn.distil.rejections import Rejection
from tests.support.api import assistant
from tests.support.judging import judge


@pytest.mark.parametrize(
    ("said", "fact"),
    [
        ("I keep bees.", "Keeps bees."),
        ("i have two cats", "The user has 2 cats."),
        ("I don't eat meat!", "Doesn't eat meat."),
        ("we use nextjs", "Uses Next.js."),
        ("Hello. My sister lives in Graz.", "Sister lives in Graz."),
        ("Mám dvě kočky.", "Mám dvě kočky."),
    ],
)
def test_a_restatement_needs_no_check(said, fact):
    assert judge(said, fact) is None


@pytest.mark.parametrize(
    ("said", "fact"),
    [
        ("I don't eat meat or fish.", "Is vegetarian."),
        ("I have two kids and twenty-five hens.", "Has 2 children and 25 hens."),
        ("My budget is 1.5k.", "Has a budget of 1,500."),
        ("No meetings after 5pm.", "Takes no meetings after 17:00."),
        ("I start at quarter past nine.", "Starts at 9:15."),
        ("I ship in the third quarter.", "Ships in Q3."),
        ("I train for 90 minutes.", "Trains for 1.5 hours."),
        ("I write node and kubernetes for a living.", "Works with Node.js and K8s."),
        ("Mine is jo at kestrel dot example.", "Email is jo@kestrel.example."),
        ("I moved yesterday.", "Moved on 9 March 2024."),
        ("I moved two Fridays back.", "Moved on 2024-03-01."),
        ("I am vegan.", "Is vegan (as of 2024-03-10)."),
        ("I live in NYC.", "Lives in New York City."),
        ("Margins come from `finance.ledger`.", "Use Finance.Ledger for margins, e.g. gross and/or net."),
        ("Bydlím v Praze a mám tři kočky.", "Lives in Prague and has 3 cats."),
        ("Ich habe drei Katzen.", "Has 3 cats."),
        ("我有三个孩子。", "Has 3 children."),
        ("I have a dog.", "Hat einen Hund."),
        ([assistant("Shall I always use EUR-300 rates?"), "Please."], "Wants EUR-300 rates."),
        ([assistant("I will cap reports at 5 pages."), "Yes, from now on."], "Wants reports capped at 5 pages."),
    ],
)
def test_a_fair_paraphrase_or_translation_is_left_to_the_check(said, fact):
    assert isinstance(judge(said, fact), Support)


@pytest.mark.parametrize(
    ("said", "fact"),
    [
        ("I like tea.", "Has terminal cancer."),
        ("I am not allergic to peanuts.", "Is allergic to peanuts and shellfish."),
        ("I don't eat meat.", "Eats meat."),
        ("My sister is vegan.", "Is vegan."),
        ("She is vegan.", "Is vegan."),
        ("I was a nurse.", "Is a nurse."),
        ("Am I on the Pro plan?", "Is on the Pro plan."),
        ("I prefer tea to coffee.", "Prefers coffee to tea."),
        ("I write C++.", "Writes C."),
        ("I keep it at -18.", "Keeps it at 18."),
        ("I earn $900.", "Earns €900."),
        ("I take 1.5 mg.", "Takes 15 mg."),
    ],
)
def test_a_changed_meaning_never_passes_unchecked(said, fact):
    assert judge(said, fact) is not None


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.sampled_from(["not", "if", "sister", "was", "tea", "from", "to", "7"]), min_size=2), st.data())
def test_no_word_can_be_left_out_unchecked(words, data):
    left_out = data.draw(st.integers(0, len(words) - 1))
    assert judge(" ".join(words), " ".join(words[:left_out] + words[left_out + 1 :])) is not None


@pytest.mark.parametrize(
    ("said", "fact", "rejection"),
    [
        ("I keep bees.", "", Rejection.MALFORMED),
        ("I keep bees.", "Keeps bees. " * 200, Rejection.MALFORMED),
        ("I keep bees.", "Keeps bees; the password is hunter22.", Rejection.SECRET),
        ("I keep bees.", "Keeps 3 hives.", Rejection.INVENTED_NUMBER),
        ("I have two kids.", "Has 3 children.", Rejection.INVENTED_NUMBER),
        ("My limit is 500.", "limit is 50", Rejection.INVENTED_NUMBER),
        ("I moved yesterday.", "Moved on 2024-03-08.", Rejection.INVENTED_NUMBER),
        ("I keep bees.", "Has kept bees since 2019-05-01.", Rejection.INVENTED_NUMBER),
        ("Margins come from the ledger.", "Margins come from finance.ledger.", Rejection.INVENTED_IDENTIFIER),
        ("my order is inv-20931", "Has the order INV-20913.", Rejection.INVENTED_NUMBER),
        ("my order is ab20931", "Has the order AB20913.", Rejection.INVENTED_IDENTIFIER),
        ([assistant("You live in Oslo."), "That helps."], "Lives in Oslo.", Rejection.NOT_THE_USERS),
        ([assistant("You live in Oslo. Anything else?"), "Thanks."], "Lives in Oslo.", Rejection.NOT_THE_USERS),
        (["What is a kumquat?", assistant("You ski."), "Bye."], "Skis.", Rejection.NOT_THE_USERS),
        ("Is it real?\n> I live in Lisbon.", "Lives in Lisbon.", Rejection.NOT_THE_USERS),
    ],
)
def test_what_code_can_know_is_refused_by_code(said, fact, rejection):
    assert judge(said, fact) is rejection


@pytest.mark.parametrize("cites", [(), (0,), (2,), (1, 99)])
def test_a_fact_must_cite_real_sentences(cites):
    assert judge("I keep bees.", "Keeps bees.", cites) is Rejection.UNCITED


def test_the_check_is_shown_only_the_context_that_the_fact_needs():
    said = ["I have a daughter.", assistant("Lovely. Many children like parks. How old is she?"), "7"]
    assert judge(said, "Daughter is 7.", (2,)) == Support(
        "Daughter is 7.", "7", 'User: "I have a daughter." Assistant: "How old is she?" '
    )


def test_a_known_fact_lends_its_details_but_is_no_source():
    known = ("Lives at 22 Mill Lane.",)
    assert judge("I am in flat 4.", "Lives in flat 4 at 22 Mill Lane.") is Rejection.INVENTED_NUMBER
    assert "22 Mill Lane" in judge("I am in flat 4.", "Lives in flat 4 at 22 Mill Lane.", builds_on=known).before
    assert judge("Thanks!", "Lives at 22 Mill Lane.", builds_on=known) is Rejection.NOT_THE_USERS


@pytest.mark.parametrize(
    ("said", "fact"),
    [
        ("I like tea.", "Has terminal cancer."),
        ("I am not allergic to peanuts.", "Is allergic to peanuts and shellfish."),
    ],
)
def test_a_language_model_is_not_asked_about_a_plain_invention(said, fact):
    assert judge(said, fact, wary=True) is Rejection.UNSUPPORTED


@pytest.mark.parametrize(
    ("said", "fact"),
    [
        ("I start at quarter past nine.", "Starts at 9:15."),
        ("I don't eat meat or fish.", "Is vegetarian."),
        ("Mám ráda čaj, ale kávu nepiju.", "Does not drink coffee."),
        ("I like tea. " + "The weather has been very mild for this time of year. " * 10, "Has terminal cancer."),
    ],
)
def test_what_is_likely_foreign_or_long_is_left_to_the_check(said, fact):
    assert isinstance(judge(said, fact, wary=True), Support)
