import msgspec
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import text
from sqlalchemy.exc import IntegrityError

from webshop.catalogue import Catalogue, builtin_catalogue
from webshop.designs import BUILTIN
from webshop.models.database import Base, db, transaction
from webshop.models.migrations import migrated

TAILORING = BUILTIN["tailoring"].read_text("utf-8")


def test_a_copied_design_can_turn_off_the_orders_name(local_site, tmp_path):
    path = tmp_path / "quiet.toml"
    local_site.run("study", "copy", "tailoring", path)
    edited = path.read_text().replace("show_order_name = true", "show_order_name = false")
    path.write_text(edited, "utf-8-sig", newline="\r\n")  # as Notepad saves it
    assert "exists" in local_site.run("study", "copy", "tailoring", path, succeeds=False)
    local_site.run("study", "create", path)
    assert "not open yet" in local_site.visitor().open("/s/quiet").text
    local_site.run("study", "open", "quiet")
    assert "Most" not in local_site.visitor().consent(study="quiet").answer().page.header.text


def test_a_questionnaire_can_come_before_the_shop(local_site, tmp_path):
    extra = """kind = "questionnaire"
name = "mood"
title = "Today"
scales = [{ name = "mood", statements = [{ text = "<b>I feel fine</b>" }] }]

[[steps]]
kind = "shop\""""
    (tmp_path / "two.toml").write_text(TAILORING.replace('kind = "shop"', extra))
    local_site.run("study", "create", tmp_path / "two.toml", "--open")
    visitor = local_site.visitor().consent(study="two").answer()
    assert "<b>I feel fine</b>" in visitor.text
    assert local_site.export("two")["participants"][0]["arm"] == ""
    assert visitor.answer("6").finish().step == "plan"
    assert local_site.export("two")["participants"][0]["mood_score"] == "6.0"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("count = 13", "count = ", "line"),
        ("count = 13", "cuont = 13", "unknown field `cuont`"),
        ("count = 13", "count = 80", "the catalogue has 79"),
        ("days = 28", "days = 0", "follow_up.days"),
        ('"hardest-first"', '"best"', "Unknown ranker 'best'"),
        ('"tailored-descending"', '"tailored-ascending"', "More than one arm"),
        ('"experience"', '"plan"', "No step can be named 'plan'"),
    ],
)
def test_a_bad_design_is_refused_with_its_cause(local_site, tmp_path, old, new, message):
    (tmp_path / "bad.toml").write_text(TAILORING.replace(old, new))
    assert message in local_site.run("study", "create", tmp_path / "bad.toml", succeeds=False)
    assert "bad:" not in local_site.run("study", "list")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["study", "create", "tailoring"], "already a study named"),
        (["study", "create", "tailoring", "--name", "My Study"], "lower-case letters"),
        (["study", "create", "nothing"], "neither a file nor a built-in design"),
        (["export", "nothing", "--out", "unused"], "This site has: tailoring"),
        (["serve", "--host", "0.0.0.0"], "set WATTNEXT_BASE_URL"),
    ],
)
def test_commands_explain_their_refusals(local_site, arguments, message):
    assert message in local_site.run(*arguments, succeeds=False)


@pytest.mark.parametrize("name", ["BASE_URL", "SMTP_URL", "DATABASE_URL", "MAIL_FROM"])
def test_a_bad_setting_is_named_and_not_repeated(local_site, name):
    class Misconfigured(type(local_site)):
        environment = local_site.environment | {f"WATTNEXT_{name}": "secret.example.org"}

    output = Misconfigured(local_site.settings).run("send-due", succeeds=False)
    assert f"WATTNEXT_{name} must look like" in output
    assert "secret" not in output


def test_an_open_study_keeps_its_catalogue_when_a_release_changes_it(site, monkeypatch):
    site.run("study", "list")
    old = builtin_catalogue()
    renamed = tuple(msgspec.structs.replace(measure, title="New") for measure in old.measures)
    new = Catalogue(renamed, old.homes)
    monkeypatch.setattr("webshop.studies.versions.builtin_catalogue", lambda: new)
    site.run("study", "create", "tailoring", "--name", "later")
    assert site.export()["measures"][0]["title"] == old.measures[0].title
    assert site.export("later")["measures"][0]["title"] == "New"


def test_the_migrations_build_what_the_models_describe(site):
    with site.app.app_context():
        context = MigrationContext.configure(db.session.connection())
        assert compare_metadata(context, Base.metadata) == []


def test_a_migration_can_alter_a_table_that_others_refer_to(site):
    site.visitor().consent("ann@example.org").answer().finish()
    before = site.export()
    with site.app.app_context():
        with migrated():
            operations = Operations(MigrationContext.configure(db.session.connection()))
            with operations.batch_alter_table("participant") as table:
                table.alter_column("browser_key", nullable=True)
        with pytest.raises(IntegrityError), transaction():
            db.session.execute(text("DELETE FROM participant"))
    assert site.export() == before


def test_a_closed_study_admits_no_one_and_lets_the_rest_finish(local_site):
    started = local_site.visitor().consent()
    local_site.run("study", "close", "tailoring")
    assert "has ended" in local_site.visitor().open("/").text
    assert started.answer().finish().step == "plan"


def test_a_malformed_host_header_is_a_400(local_site):
    assert local_site.app.test_client().get("/", headers={"Host": "a..b"}).status_code == 400


def test_a_database_from_a_newer_release_is_refused(site):
    with site.app.app_context(), transaction():
        db.session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    assert "newer release" in site.run("study", "list", succeeds=False)


@pytest.mark.parametrize("asked", ["/energy/s/tailoring", "/s/tailoring"])
def test_pages_link_under_the_base_urls_prefix_whether_or_not_a_proxy_strips_it(local_site, asked):
    visitor = local_site.with_settings(base_url="http://localhost/energy").visitor().open(asked)
    visitor.submit({"consent": "yes"}).answer().finish()
    assert visitor.url == "/energy/s/tailoring/plan"
    for link in visitor.values("[href]", "href"):
        assert link.startswith(("/energy/", "http://localhost/energy/"))
