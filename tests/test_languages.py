import re

import pytest
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.pofile import read_po

from tests.support.advice import OWNER, advised, at_home
from tests.support.programs import PROJECT
from tests.support.site import days_later
from tests.support.smtp import body, main_link
from webshop.catalogue import builtin_catalogue
from webshop.catalogue.measures import HOUSEHOLD_TEXT
from webshop.language import TRANSLATIONS

DUTCH = {"HTTP_ACCEPT_LANGUAGE": "nl-NL,nl;q=0.9,en;q=0.8"}
ENGLISH_WORDS = re.compile(r"\b(the|your|you|and|with|year|about)\b", re.IGNORECASE)


def test_every_text_is_translated_with_the_same_placeholders_and_tags():
    with (TRANSLATIONS / "nl.po").open("rb") as file:
        translated = {message.id: message.string for message in read_po(file) if message.id}
    keywords = DEFAULT_KEYWORDS | {"later": None}
    found = {
        message
        for folder, method in (("webshop", ("**.py", "python")), ("templates", ("**", "jinja2")))
        for _, _, message, _, _ in extract_from_dir(PROJECT / folder, [method], keywords=keywords)
    }
    assert found == translated.keys(), "run `make translations`"
    for message, dutch in translated.items():
        marks = [
            sorted(re.findall(r"%\(\w+\)s|%%|<[^>]+>|%", str(each))) for each in (message, dutch)
        ]
        assert dutch and all(dutch) and marks[0] == marks[1], message


def test_the_catalogue_says_the_same_numbers_and_warnings_in_dutch():
    catalogue = builtin_catalogue()
    for english, dutch in zip(
        catalogue.measures, catalogue.in_language("nl").measures, strict=True
    ):
        for column in HOUSEHOLD_TEXT:
            texts = getattr(english, column), getattr(dutch, column)
            assert texts[0] != texts[1] or not texts[0], (english.id, column)
            numbers = [set(re.findall(r"\d+", re.sub(r"(?<=\d)[.,](?=\d)", "", t))) for t in texts]
            assert numbers[0] == numbers[1], (english.id, column)


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("nl-BE", "nl"),
        ("nl-NL,en;q=0.8", "nl"),
        ("de,NL;q=0.7,en;q=0.5", "nl"),
        ("en-GB,nl;q=0.9", "en"),
        ("nl;q=0", "en"),
        ("fr", "en"),
        (";;,=", "en"),
    ],
)
def test_the_browser_picks_the_language(local_site, header, language):
    for path in ("/", "/back", "/nowhere"):
        visitor = local_site.visitor(HTTP_ACCEPT_LANGUAGE=header).open(path)
        assert visitor.page.html["lang"] == language
        assert ("taalmodel" in visitor.page.footer.text) == (language == "nl")


def test_a_switch_lasts_through_the_journey_and_its_mail(site, mailbox):
    visitor = site.visitor().open("/s/advice").follow("Nederlands")
    assert visitor.consent("ann@example.org", study="advice").page.h1.text == "Je woning"
    assert visitor.switch_language().submit(OWNER).page.h1.text == "What do you do already?"
    visitor.switch_language().open(visitor.url + "?lang=en")  # as a link scanner might
    assert site.visitor().open("/").page.html["lang"] == "en"
    with days_later(29):
        site.run("send-due")
    assert mailbox.messages[0]["Subject"] == "Hoe ging het met energie besparen?"
    assert site.export("advice")["participants"][0]["language"] == "nl"
    assert "Switch off" in site.export("advice")["measures"][0]["title"]


def test_no_english_is_left_in_a_dutch_journey(local_site, mailbox):
    site = local_site.with_settings(smtp_url=mailbox.url)
    seen = [site.visitor(**DUTCH).open("/s/advice").submit().text]
    seen.append(at_home(site, **DUTCH).submit({"use-gas": "x"}).text)
    typed = {"use-gas": "2000", "concern": "bills"}
    visitor = advised(site, OWNER | typed, "unsure", "ann@example.org", **DUTCH)
    assert "Kost € 13.000 tot € 21.000" in visitor.text
    seen += [visitor.text, visitor.choose("heat-pump", "solar-panels").text]
    study = site.visitor(**DUTCH).consent()
    seen += [study.text, study.answer().text, study.choose("kettle").text, study.answer("4").text]
    with days_later(29):
        site.run("send-due")
    survey = site.visitor().open(main_link(mailbox.messages[-1]))
    seen += [survey.text, survey.answer("done").text]
    for mail in mailbox.messages:
        seen += [mail["Subject"], body(mail), body(mail, "html")]
    assert len(mailbox.messages) == 2
    assert [word for text in seen for word in ENGLISH_WORDS.findall(text)] == []
