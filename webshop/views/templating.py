"""What templates can call."""

from collections.abc import Callable, Hashable
from functools import cache, lru_cache
from zlib import crc32

from flask import Flask, request
from jinja2 import StrictUndefined, pass_eval_context
from jinja2.nodes import EvalContext
from markupsafe import Markup, escape

from webshop import labels, language, wording
from webshop.catalogue.icons import inline_svg
from webshop.catalogue.savings import plan_saving, saving_of
from webshop.designs.duration import minutes
from webshop.settings import ROOT
from webshop.views.audience import here
from webshop.views.health import site_troubles
from webshop.views.privacy import policy_url, privacy_url
from webshop.views.whereabouts import in_own_browser, post_url, step_url, visit_url


def configure(app: Flask) -> None:
    env = app.jinja_env
    env.trim_blocks = env.lstrip_blocks = True
    env.undefined = StrictUndefined
    # One flat dict. Jinja would search a chain of two, name by name, for every import on a page.
    env.make_globals = lambda d: {**env.globals, **(d or {})}  # type: ignore[method-assign]
    env.add_extension("jinja2.ext.i18n")
    env.install_gettext_callables(language.gettext, language.ngettext, newstyle=True)  # type: ignore[attr-defined]
    env.filters.update(say=language.say, translated=language.gettext, sentence=wording.sentence)
    env.globals.update(
        _=_translated,
        drawn_once=drawn_once,
        here=here,
        minutes=minutes,
        zip=zip,
        icon=icon,
        asset=asset,
        labels=labels,
        wording=wording,
        plan_saving=plan_saving,
        saving_of=saving_of,
        language=language.spoken.get,
        language_names=language.NAMES,
        in_own_browser=in_own_browser,
        policy_url=policy_url,
        post_url=post_url,
        privacy_url=privacy_url,
        site_troubles=site_troubles,
        step_url=step_url,
        visit_url=visit_url,
    )


@pass_eval_context
def _translated(context: EvalContext, message: str, /, **values: object) -> str:
    """As Jinja's own `_`, without its two calls through the context for every text."""
    text = language.gettext(message)
    if not context.autoescape:
        return text % values
    return Markup(text % {name: escape(value) for name, value in values.items()})


def drawn_once(*key: Hashable, unless: object = False, caller: Callable[[], Markup]) -> Markup:
    """For `{% call %}`, around HTML that follows from the key and the language alone."""
    if unless:
        return caller()
    kept = _kept_for(language.spoken.get(), *key)
    if not kept:
        kept.append(caller())
    return kept[0]


@lru_cache(maxsize=8192)
def _kept_for(*_key: Hashable) -> list[Markup]:
    return []


@cache
def icon(name: str) -> Markup:
    return Markup(inline_svg(name))


def asset(name: str) -> str:
    return f"{request.script_root}/static/{name}?v={_fingerprint(name)}"


@cache
def _fingerprint(name: str) -> str:
    return f"{crc32((ROOT / 'static' / name).read_bytes()):x}"
