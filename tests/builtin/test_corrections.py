import pytest

from afterturn.distil.builtin.distiller import BuiltinDistiller
from afterturn.distil.contract import Duplicate, Fact, Guidance, Shortlist, Supersede
from tests.support.distilling import moment


def pairs(table):
    return [tuple(part.strip() for part in line.split("|")) for line in table.strip().splitlines()]


CORRECTED = pairs("""
    I live in Tartu. | I moved to Ghent.
    I live in Tartu. | We've just relocated to Rio de Janeiro in the week of 2024-03-04 and we love it.
    I moved to Tartu in 2023. | Actually, I live in New York now.
    I'm based in Austin, Texas. | I now live in Oslo.
    i live in leeds | i moved to york
    User lives in Tartu | I moved from Tartu to Ghent on 2024-03-09.
    I live in Tartu. | I no longer live in Tartu.
    I live in Tartu. | I don't live in Tartu any more, I moved to Ghent.
    I live in Tartu with my partner. | In May 2024 I moved to Ghent.
    My home is in Tartu. | I left Tartu and moved to Ghent.
    I work at Norvik. | I joined Pellam in February 2024.
    I work at Norvik. | I quit my job at Norvik.
    My manager is Oksana. | Idris is my manager now.
    I am single. | I'm married now.
    I have a dog named Rex. | I no longer have a dog.
    Always list totals with fees. | From now on, list totals without fees.
    I work at Norvik. | I work at Pellam Labs now.
    I work at Norvik as a planner. | I started a new job at Pellam on 2024-03-04.
    I work for Norvik. | I left Norvik in February 2024.
    I work for Norvik. | I don't work for Norvik anymore.
    I work as a nurse. | I now work as a midwife.
    I'm a nurse. | I'm a teacher now.
    My name is Jon. | Sorry, my name is John.
    Call me Bex. | Please call me Rebecca from now on.
    I'm 34. | I turned 35 on 2024-03-09.
    I'm vegetarian. | I'm vegan now.
    I'm a vegetarian. | I'm no longer vegetarian.
    My manager is Oksana. | My new manager is Idris.
    My favourite colour is green. | My favorite colour is orange.
    My phone number is 555 0142. | My phone number has changed to 555 0199.
    My email is a@example.org. | My email is now b@example.org.
    My dog's name is Rex. | Correction: my dog's name is Max.
    I have two cats. | I have three cats now.
    We release on Mondays. | We release on Thursdays.
    We release on Mondays. | We now release on Thursdays, not Mondays.
    Our standup is at 9:15. | Our standup has moved to 10 am.
    The deadline is 14 March. | The deadline is now 2 April.
    Our fiscal year starts in February. | Our fiscal year starts in April.
    A dormant account has had no login for 60 days. | A dormant account has had no login for 90 days.
    Refunds above 200 need approval. | Refunds above 500 need approval.
    I swim on Mondays. | I swim on Fridays now.
    I love olives. | I can't stand olives.
    I don't like jazz. | Actually I love jazz now.
    I drink coffee every morning. | I've stopped drinking coffee.
    I smoke. | I quit smoking.
    I prefer tea to coffee. | I prefer coffee to tea.
    I prefer email over phone calls. | I now prefer phone calls.
    I prefer window seats. | I prefer aisle seats now.
    I prefer dark mode. | Actually, I prefer light mode.
    Always use emojis. | Never use emojis.
    Always answer in French. | From now on, answer in German.
    We use webpack. | We use Vite instead of webpack.
    I use Vim. | I switched from Vim to Helix.
    I drive a Skoda. | I drive a Volvo now.
    Costs come from `erp.costs`. | Wrong table, costs come from `erp.cost_lines`.
""")

BOTH_TRUE = pairs("""
    I live in Tartu. | My sister lives in Ghent.
    I live in Tartu. | My sister moved to Ghent.
    I live in Tartu. | I work in Ghent.
    I live in Tartu. | I moved to Linux.
    I live in Tartu. | We moved to Postgres.
    I live in Tartu. | I moved to Ghent in 2009.
    I live in Tartu. | I moved to Ghent when I was ten.
    I live in Tartu. | I used to live in Ghent.
    I live in Tartu. | I'm moving to Ghent in 2025.
    I live in Tartu. | I live in a small flat.
    I live in Tartu. | I don't live in Ghent.
    I live in Tartu. | I live in Tartu, Estonia.
    I live in Tartu with my wife and two cats. | I moved to Ghent.
    I was born in Tartu. | I moved to Ghent.
    I love Tartu. | I moved to Ghent.
    I work at Norvik. | I also work at Pellam.
    I work at Norvik. | I work as a planner.
    I work at Norvik. | I work at night.
    I work at Norvik. | I joined the Ramblers.
    I work at Norvik. | I joined Pellam for lunch.
    My cat's name is Tom. | My cat's name is Mia.
    My order number is 1182. | My order number is 2093.
    I work at Norvik. | I left Norvik early on 2024-03-09.
    I'm a nurse. | I'm a father now.
    I'm a nurse. | I'm a runner.
    My name is Robert. | Call me Bob.
    My name is Ana. | My daughter's name is Eva.
    My dog's name is Rex. | My cat's name is Tom.
    My sister is a doctor. | My sister is pregnant now.
    My favourite colour is green. | My favourite film is Alien.
    My work email is a@example.org. | My personal email is b@example.org.
    I'm allergic to peanuts. | I'm allergic to shellfish.
    I'm allergic to peanuts. | I'm now allergic to shellfish.
    I'm allergic to peanuts. | I'm not allergic to almonds.
    I like tea. | I like coffee.
    I like tea. | I don't like green tea.
    I like tea and coffee. | I no longer like tea.
    I drink coffee with milk. | I don't drink milk any more.
    I have a cat. | I have a dog now.
    I have two cats. | I have three children.
    I have a 5 year old son. | I have a 3 year old son.
    I speak French. | I speak German now.
    I use Vim. | I use Docker now.
    I prefer tea to coffee. | I prefer trains to planes.
    I prefer tea to coffee. | I prefer coffee to juice.
    I prefer window seats. | I prefer quiet hotels now.
    I swim on Mondays. | I swim on Fridays.
    I ran 5k on 2024-01-02. | I ran 10k on 2024-03-02.
    I went to a concert on 2024-01-02. | I went to a concert on 2024-03-02.
    We adopted a kitten in March 2023. | We adopted a kitten in May 2023.
    I have an exam on 2024-04-02. | I have an exam on 2024-04-09.
    We release on Mondays. | We plan on Thursdays.
    We release on Mondays. | We also release on Thursdays.
    We release on Mondays. | We never release on Fridays.
    Status 7 means returned. | Status 8 means returned.
    Plan 1 costs 10 euros. | Plan 2 costs 20 euros.
    The shop opens at 9 on Mondays. | The shop opens at 11 on Sundays.
    The shop is closed on Mondays. | The shop is closed on Sundays.
    Always answer in French. | From now on, answer in bullet points.
    Always use metric units. | From now on, use British spelling.
    Costs come from `erp.costs`. | Wrong table, prices come from `erp.prices`.
    Bydlím v Brně. | Pracuji v Praze.
""")

REPEATED = pairs("""
    I'm allergic to peanuts. | I am allergic to peanuts!
    I love hiking. | By the way, I really love hiking.
    I live in Tartu. | Remember that I live in Tartu.
    User prefers email over phone calls | I always prefer email over phone calls.
""")


async def operations(earlier, later, path="/a.md"):
    facts = [
        Fact(1, earlier, path, moment("2024-01-05"), is_new=False),
        Fact(2, later, "/a.md", moment("2024-03-10"), is_new=True),
    ]
    return await BuiltinDistiller().merge(Shortlist(facts), Guidance())


async def misjudged(table, wanted):
    return [pair for pair in table if await operations(*pair) != wanted]


async def test_most_corrections_replace_the_earlier_fact():
    missed = await misjudged(CORRECTED, [Supersede(2, replaces=1)])
    assert len(missed) <= 0.1 * len(CORRECTED), missed


async def test_nearly_all_facts_that_can_both_be_true_stay():
    lost = await misjudged(BOTH_TRUE, [])
    assert len(lost) <= 0.15 * len(BOTH_TRUE), lost


@pytest.mark.parametrize(("earlier", "later"), REPEATED)
async def test_a_repeat_is_a_duplicate(earlier, later):
    assert [type(each) for each in await operations(earlier, later)] == [Duplicate]


async def test_another_version_replaces_but_another_number_need_not():
    assert await operations("We use Node 18.", "We use Node 20.") == [Supersede(2, replaces=1)]
    assert await operations("Status 7 means returned.", "Status 8 means lost.") == []


async def test_an_old_story_replaces_nothing():
    assert await operations("I live in Tartu.", "I moved to Ghent in 2009.") == []


async def test_a_line_about_someone_else_is_not_replaced_by_the_users_news():
    assert await operations("Lives in Tartu", "I live in Ghent now.", path="/people/anna.md") == []
    assert await operations("Lives in Tartu", "I live in Ghent now.") == [Supersede(2, replaces=1)]
