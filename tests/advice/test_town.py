"""What a town sets and gets, by its commands."""

from io import BytesIO

import html5lib
import numpy as np
import pytest
from PIL import Image

from tests.support.advice import OWNER, TENANT, advised, at_home
from tests.support.smtp import body

NAME = 'Gemeente "Één" <b>&, Co'
SET = ["study", "organiser", "advice"]


def edited_homes(site, folder, *edits):
    path = folder / "homes.toml"
    path.unlink(missing_ok=True)
    site.run("homes", "copy", path)
    text = path.read_text("utf-8")
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    path.write_text(text, "utf-8-sig", newline="\r\n")
    return path


def test_its_name_contact_and_links_are_on_pages_and_in_mail_as_text(site, mailbox):
    site.run(*SET, "--name", NAME, "--subsidy", "<i>Grant", "https://example.org/?a=1&b=2")
    site.run(*SET, "--contact", "14 010", "--support", "Coaches", "https://example.org/coach")
    site.run("study", "front", "advice")
    assert site.visitor().open("/").page.select_one(".brand").text == NAME
    visitor = advised(site, TENANT | {"concern": "damp"}, "unsure", "ann@example.org")
    assert "Coaches" in visitor.text and "14 010" in visitor.page.footer.text
    assert "https://example.org/?a=1&b=2" in visitor.choose("kettle").values(".links a", "href")
    site.run("send-due")
    [mail] = mailbox.plans
    assert mail["From"].addresses[0].display_name == NAME
    assert all(text in body(mail) for text in (NAME, "14 010", "<i>Grant", "Coaches"))
    assert "<b>" not in body(mail, "html") and "<i>" not in body(mail, "html")
    assert "Gemeente" not in site.visitor().open("/s/tailoring").page.text
    assert "Gemeente" not in site.run(*SET, "--clear")


def test_a_large_logo_is_made_small(site, tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (600, 1800, 3), np.uint8)
    Image.fromarray(noise).save(tmp_path / "logo.PNG")
    site.run(*SET, "--logo", tmp_path / "logo.PNG")
    visitor = site.visitor().open("/s/advice")
    reply = visitor.client.get(visitor.values(".logo", "src")[0])
    assert Image.open(BytesIO(reply.data)).size == (216, 72) and len(reply.data) < 20_000
    assert "sandbox" in reply.headers["Content-Security-Policy"]


def test_a_damaged_logo_is_refused_in_plain_words(local_site, tmp_path):
    Image.new("RGB", (9, 3)).save(logo := tmp_path / "logo.png")
    logo.write_bytes(logo.read_bytes().replace(b"\rIHDR", b"\x05IHDR"))  # a wrong length
    assert "not a PNG" in local_site.run(*SET, "--logo", logo, succeeds=False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--name", "Two\nlines"], "one line"),
        (["--subsidy", "Grant", "javascript:alert(1)"], "https://"),
        (["--logo", __file__], "not a PNG"),
    ],
)
def test_a_bad_organiser_changes_nothing(local_site, arguments, message):
    assert message in local_site.run(*SET, "--contact", "new", *arguments, succeeds=False)
    assert "new" not in local_site.run(*SET)


def test_its_own_prices_and_currency_reach_new_households_only(site, tmp_path):
    earlier = advised(site, reply="unsure").choose("led-bulbs")
    edits = [('"€"', '"£"'), ("price = 0.26", "price = 0.52"), ("factor = 1", "factor = 2")]
    edits += [("August 2026", "2027"), ("augustus 2026", "2027")]
    for price in ("£160", "€79", "£160"):  # and back again
        site.run("homes", "import", edited_homes(site, tmp_path, *edits * (price != "€79")))
        later = advised(site, reply="unsure").choose("led-bulbs")
        assert f"Saves about {price} a year" in later.text
    assert "£50 to £140" in later.text
    assert "Saves about €79 a year" in earlier.open(earlier.url).text


def test_a_switch_that_costs_more_than_it_saves_says_so(local_site):
    typed = {"price-gas": "0.50", "price-electricity": "0.90"}
    visitor = advised(local_site, OWNER | typed, "unsure")
    assert "Adds about" in visitor.page.select_one("#m-heat-pump").text
    assert "Does not pay back" in visitor.choose("heat-pump").text


def test_a_number_with_two_plausible_readings_gets_a_question(local_site, tmp_path):
    local_site.run(
        "homes", "import", edited_homes(local_site, tmp_path, ("[10, 9000]", "[1, 9000]"))
    )
    [problem] = at_home(local_site).submit(OWNER | {"use-gas": "1.200"}).problems
    assert "is it 1.2 or 1200?" in problem


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("price = 0.157", "price = 0.17", "prices_basis still"),
        ("price = 0.157", "price = 1.38", "is for one kWh"),
        ("price = 0.157", "price = 0,157", "line"),
        ("price = 0.157", "price = -1", "carriers"),
        ("price = 0.157", "price = nan", "carriers"),
        ("price = 0.157", "prize = 0.157", "unknown field `prize`"),
        ("[end_uses.kettle]", "[end_uses.cooker]", "lacks [end_uses.kettle]"),
        ("[carriers.heat]", "[carriers.warmth]", "lacks [carriers.heat]"),
        ("\nkettle = ", "\ncooker = ", "lacks [features.kettle]"),
    ],
)
def test_a_faulty_homes_file_names_its_fault(local_site, tmp_path, old, new, message):
    path = edited_homes(local_site, tmp_path, (old, new))
    assert message in local_site.run("homes", "import", path, succeeds=False)
    assert len(local_site.run("scale", "list").splitlines()) == 1


def test_the_summary_counts_reach_and_claims_no_saving_before_a_follow_up(site, tmp_path):
    site.run(*SET, "--name", NAME)
    assert "0  Started" in site.run("summary", "advice")
    at_home(site)
    advised(site, TENANT | {"concern": "cold"})
    advised(site, reply="unsure").choose("led-bulbs")
    text = site.run("summary", "advice", "--out", tmp_path / "s.html")
    for line in (
        "3  Started",
        "2  Got advice",
        "1  Chose a measure",
        "1  Rent their",
        "1  Are cold",
    ):
        assert line in text
    reported, planned = text.split("REPORTED SAVINGS")[1].split("PLANNED SAVINGS")
    assert "Nothing yet" in reported and "€79  Money a year" in planned
    page = html5lib.HTMLParser(strict=True).parse((tmp_path / "s.html").read_text("utf-8"))
    assert NAME in "".join(page.itertext())
    assert "3  Begonnen" in site.run("summary", "advice", "--language", "nl")
