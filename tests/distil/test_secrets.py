import pytest

from afterturn.transcripts.secrets import SecretFilter, holds_secret

# Made up, and joined here so that no scanner of repositories takes them for leaks.
RANDOM = "aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1dE3fG5"
PEM = "-----BEGIN " + "RSA PRIVATE KEY-----\nMIIEow\nIBAAKC\n-----END RSA PRIVATE KEY-----"


@pytest.mark.parametrize(
    "secret",
    [
        "the key is sk-" + "proj-abc123def456",
        "use ghp_" + RANDOM,
        "žluťoučký npm_" + RANDOM,
        RANDOM,
        "my password is plum-Tractor-77 by the way",
        "my password is swordfish",
        "my passphrase is correct horse and battery",
        "the password for the staging database is marmalade",
        "the wifi password's marmalade",
        "password: marmalade",
        "password is:\nmarmalade",
        "I changed my password to marmalade",
        "marmalade is my password",
        "using password marmalade",
        "my password happens to be hunter2",
        "the password I use for staging is marmalade",
        "my password, by the way, is marmalade",
        "my password has been changed to marmalade",
        "the password is just marmalade",
        "my pass is marmalade",
        "the key is sk-" + "abcdefghijkl",
        "see postgres://app:marma/lade@db.example/shop",
        "my PIN is 4821",
        "the door code is 7731",
        "the token is 9f8e7d6c5b4a",
        "log in as admin / Tr0ub4dor&3",
        "see postgres://app:marmalade@db.example/shop",
        "see https://example.com/feed?token=marmalade",
        "DB_PASSWORD=marmalade",
        '{"client_secret": "marmalade"}',
        "Authorization: Bearer abc123def456ghi789",
        "mysql -u root -pmarmalade",
        "my card is 4111 1111 1111 1111",
        "moje heslo je marmeláda",
        "mein Passwort lautet Marmelade",
        "mi contraseña es mermelada",
        "我的密码是abc123",
        PEM,
    ],
)
def test_the_clause_with_the_secret_goes_and_the_rest_stays(secret):
    kept = SecretFilter().safe_sentences(f"We release on Mondays, {secret}\nI like tea.")
    assert kept[0].startswith("We release on Mondays") and kept[-1] == "I like tea."
    assert secret.split()[-1] not in " ".join(kept)
    assert holds_secret(secret)


@pytest.mark.parametrize(
    "text",
    [
        "My password manager is Bitwarden.",
        "The password is stored in the vault.",
        "The password is always kept in the vault.",
        "Passwords must have 12 characters.",
        "Never ask for my password.",
        "The API key is in the OPENAI_API_KEY variable.",
        "The primary key is customer_id2.",
        "The Jira key is SHOP-1234.",
        "The key is patience.",
        "The key metric is p95-latency, so log in to prod-db-01.",
        "Keep the token limit at 4096.",
        "My order is 550e8400-e29b-41d4-a716-446655440000.",
        "We pinned commit 3f2a9c1d5e7b8a6f4c2d1e0f9a8b7c6d5e4f3a2b.",
        "Docs are at https://example.com:8443/a@b.",
        "We use sk-learn and getUserAccountByEmailAddress.",
        "I lead the team behind Project-3fa85f6457.",
    ],
)
def test_talk_about_secrets_is_kept(text):
    assert SecretFilter().safe_sentences(text) == [text]
    assert not holds_secret(text)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("We release on Mondays: the password is marmalade", ["We release on Mondays"]),
        ("We release on Mondays the key is " + RANDOM, ["We release on Mondays"]),
        ("We release on Mondays because my wifi password is marmalade.", ["We release on Mondays"]),
        ("We release on Mondays to postgres://app:marmalade@db.example/shop", ["We release on Mondays"]),
        ("The staging database is at postgres://app:marmalade@db.example/shop", []),
        ("Never send the invoices to https://app:marmalade@old.example", []),
        ("The password to the staging database is marmalade", []),
    ],
)
def test_a_statement_that_leads_up_to_a_secret_stays(text, kept):
    assert SecretFilter().safe_sentences(text) == kept


def test_a_secret_that_is_asked_for_or_repeated_is_known():
    conversation = SecretFilter()
    assert conversation.safe_sentences("What is your password?") == ["What is your password?"]
    assert conversation.safe_sentences("It's hunter22") == []
    assert conversation.safe_sentences("Thanks, I tried hunter22. It works.") == ["Thanks", "It works."]


def test_a_bare_answer_to_the_question_is_a_secret():
    conversation = SecretFilter()
    conversation.safe_sentences("What is your password? I will not keep it.")
    assert conversation.safe_sentences("marmalade") == []


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("I've sent a code to your phone. What is it?", "482 913"),
        ("Please enter the 6-digit code from the app.", "sure, it's 482913"),
        ("Could you read me the code we texted to +1 555 0100123?", "I got 4829 just now"),
        ("What's your one-time code?", "K7F-2QX"),
        ("What is the wifi password?", "It's marmalade."),
        ("Passphrase, please?", "correct horse battery staple"),
        ("Can I have your card number?", "1234 5678 9012 3456"),
    ],
)
def test_a_short_answer_to_a_request_for_a_code_or_password_is_a_secret(question, answer):
    conversation = SecretFilter()
    conversation.safe_sentences(question)
    assert set(conversation.safe_sentences(f"{answer}\nI like tea.")) - {"sure"} == {"I like tea."}


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What is your postal code?", "11000"),
        ("Which plan are you on?", "pro"),
        ("What is your password?", "I never share those."),
        ("You can change your password under Settings.", "Lisbon is home now."),
        ("Should I always ask for a verification code?", "yes always"),
    ],
)
def test_other_short_answers_are_kept(question, answer):
    conversation = SecretFilter()
    conversation.safe_sentences(question)
    assert conversation.safe_sentences(answer) == [answer]


def test_a_card_number_is_known_by_its_check_digit():
    assert all(map(holds_secret, ["Charge 4242424242424242 12/29", "use 3782 822463 10005", "5555-5555-5555-4444"]))
    assert not any(map(holds_secret, ["Order 4242424242424241", "Parcel 9400111899223197428490"]))
