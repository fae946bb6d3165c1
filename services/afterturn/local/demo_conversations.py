"""The demo's input: made-up conversations with a work assistant, and what its users ask later."""

from typing import NamedTuple


class Conversation(NamedTuple):
    actor_id: str
    session_id: str
    days_ago: int
    turns: list[tuple[str, str]]


CONVERSATIONS = [
    Conversation(
        "maya",
        "offsite",
        90,
        [
            ("user", "Hi! Can you help me plan the team offsite? I live in Porto. I prefer trains to flights."),
            ("assistant", "Of course. Is there anything the restaurants should know?"),
            ("user", "I'm allergic to peanuts. What will the weather be like on Friday?"),
            ("assistant", "Dry and about 19 degrees."),
            ("user", "Great, thanks."),
        ],
    ),
    Conversation(
        "maya",
        "quarterly-report",
        7,
        [
            ("user", "Sorry for the silence. I moved to Ghent last month. Pull up the revenue for this quarter."),
            ("assistant", "The table sales.orders gives 1.4 million dollars."),
            ("user", "Wrong table, revenue comes from finance.invoices. Always show amounts in euros."),
            ("assistant", "Then it is 1.1 million euros. I will send you the full revenue report on Friday."),
        ],
    ),
    Conversation(
        "tom",
        "release",
        2,
        [
            ("user", "Our team releases every Tuesday morning. My staging password is plum-Tiger-4471."),
            ("assistant", "Noted. Shall I draft the release notes?"),
            (
                "user",
                "Yes please. The build is at 80% right now. Keep release notes to five bullet points from now on.",
            ),
        ],
    ),
]

QUESTIONS = [
    ("tom", "When does new code ship?"),
    ("maya", "When do I get the revenue report?"),
]
