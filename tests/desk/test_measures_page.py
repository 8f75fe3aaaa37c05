from io import BytesIO

from openpyxl import load_workbook

from tests.support.desk import researcher


def upload(desk, **cells):
    sent = desk.client.get("/desk/measures.xlsx")
    assert sent.mimetype.endswith("spreadsheetml.sheet")
    book = load_workbook(BytesIO(sent.data))
    sheet, file = book.active, BytesIO()
    columns = {cell.value: cell.column for cell in sheet[1]}
    for row, (column, value) in enumerate(cells.items(), 2):
        sheet.cell(row, columns[column], value)
    book.save(file)
    return desk.open("/desk/measures").press(
        "upload", file=(BytesIO(file.getvalue()), "Mijn ë.xlsx")
    )


def test_an_upload_changes_nothing_until_its_preview_is_confirmed(site):
    desk = researcher(site)
    assert upload(desk).page.h1.text == "No changes"
    faults = upload(desk, share="lots", icon="no-such-icon").refusal
    assert "row 2" in faults and "row 3" in faults
    stale = upload(desk, title="Not this").form({"action": "use"}, "main form")
    assert "<b>Lights" in upload(desk, title="<b>Lights").text
    confirm = desk.form({"action": "use"}, "main form")
    assert "<b>Lights" not in desk.send(stale).text and "another file since" in desk.refusal
    assert "<b>Lights" in desk.send(confirm).text
    assert (
        "Switch off lights" in site.export()["measures"][0]["title"]
    )  # an open study keeps its own
    assert "changed the measures" in site.run("log")
    assert "<b>Lights" not in desk.press("reset").press("use").text
