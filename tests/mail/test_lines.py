from tests.support.advice import TENANT, advised


def test_encoded_lines_are_short(site, mailbox):
    site.run("study", "organiser", "advice", "--name", "Café")
    advised(site, TENANT, "unsure", "ann@example.org").choose("kettle")
    site.run("send-due")
    [mail] = mailbox.plans
    for part in mail.iter_parts():
        assert max(map(len, part.get_payload().splitlines())) <= 76
