"""What a newcomer's slips lead to."""

from tests.support.programs import free_port
from webshop.models.database import transaction
from webshop.models.site import SERVED_SMTP, set_site_value


def test_a_command_says_when_it_has_made_a_new_site(local_site):
    assert "a new one was made" in local_site.run("study", "list")
    assert "a new one was made" not in local_site.run("study", "list")


def test_trying_out_a_mail_server_does_not_mark_a_site_that_is_served_without_one(local_site):
    with local_site.app.app_context(), transaction():
        set_site_value(SERVED_SMTP, "")
    trying = local_site.with_settings(smtp_url=f"smtp://127.0.0.1:{free_port()}")
    assert "was not sent" in trying.run("send-test", "ann@example.org", succeeds=False)
    assert local_site.app.test_client().get("/health").status_code == 200
