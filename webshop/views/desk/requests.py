"""Someone's request for their data, for no more mail, or to be erased."""

from flask import abort, make_response, request
from flask.typing import ResponseReturnValue

from webshop.errors import UserError
from webshop.studies import requests
from webshop.views.desk.guard import desk
from webshop.views.desk.pages import act, download, page, typed


@desk.route("/requests", methods=["GET", "POST"], endpoint="requests")
def requests_page() -> ResponseReturnValue:
    """All by POST, which keeps the address out of the browser's history and a proxy's log."""

    def find() -> None:
        abort(make_response(page("requests", found=requests.find(typed("who")))))

    def data() -> ResponseReturnValue:
        content = requests.hand_over_data(typed("who"))
        return download(content, "participant-data.json")

    def erase() -> None:
        if request.form.get("sure") != "yes":
            raise UserError("Nothing was erased. Find them again, and tick the box first.")
        requests.erase_them(requests.find(typed("who")))

    def stop() -> None:
        requests.stop_their_mail(requests.find(typed("who")))

    act(
        {
            "find": (find, ""),
            "data": (data, ""),
            "stop": (stop, "The address is deleted, and gets no more mail. The answers stay."),
            "erase": (erase, "Erased. Delete them from your own exports too."),
        }
    )
    return page("requests", found=[])
