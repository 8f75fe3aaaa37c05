"""A household that has left data, and what is left of it."""

from sqlalchemy import func, select

from webshop.models.database import Base, db


def filled_tables(site):
    with site.app.app_context():
        count = select(func.count())
        return {
            t.name for t in Base.metadata.sorted_tables if db.session.scalar(count.select_from(t))
        }


def on_disk(site):
    return b"".join(path.read_bytes() for path in site.settings.instance.rglob("*.*"))


def took_part(site, email="ann@example.org"):
    visitor = site.visitor().consent(email).answer()
    return visitor.finish(*visitor.offered[:2])
