"""An upload opens a preview, and replaces the society only when it is accepted."""

import io

import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect

MARKUP, FORMULA = "<img src=x onerror=alert(1)>", "=1+1"
SURVEY = "Pupil,Likes,Dislikes\nAnn,Bo,Cy\nBo,Cy,Ann\nCy,Ann,Bo\nDi,Ann,Cy\n"
PHONE = {"viewport": {"width": 375, "height": 740}, "is_mobile": True, "has_touch": True}


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["desktop", "phone"])
def test_a_survey_is_asked_about_accepted_and_read_again(open_tab, screen):
    tab = open_tab("seed=9&round=10", **screen)
    dialog = tab.page.get_by_role("dialog")
    tab.upload("class.csv", SURVEY)
    expect(dialog.get_by_role("button", name="Use this")).to_be_disabled()
    assert "--" not in dialog.inner_text()
    assert tab.is_whole("dialog", ".bs-answers")
    for answer in ("It is a heading (most likely)", "'likes' (most likely)"):
        tab.press(answer)
    expect(dialog).to_contain_text("4 agents, 4 one-way ties")
    expect(dialog).to_contain_text("Ann listens to Bo")
    assert tab.read("scene.names.length") == 34
    tab.press("Use this")
    assert tab.read("[scene.names, scene.settings.seed]") == [["Ann", "Bo", "Cy", "Di"], 9]

    tab.set("self_confidence", 0.3)
    tab.reload()
    tab.press("Read it another way…")
    heard = dialog.get_by_role("group", name="Whom they listen to")
    expect(heard.get_by_label("Likes", exact=True)).to_be_checked()
    dialog.get_by_label("Direction").select_option(label="The other way round")
    expect(dialog).to_contain_text("Ann listens to Cy, Di")
    tab.press("Use this")
    assert tab.read("[scene.settings.self_confidence, scene.ties.speakers[1]]") == [0.3, 3]


def test_a_workbooks_other_sheets_and_a_files_encoding_are_offered(open_tab):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for sheet, names in [(book.active, "ab"), (book.create_sheet("Spring"), "xy")]:
        for row in (["source", "target"], list(names), list(names[::-1])):
            sheet.append(row)
    book.save(content)
    tab = open_tab("round=10")
    dialog = tab.page.get_by_role("dialog")
    tab.upload("terms.xlsx", content.getvalue())
    dialog.locator("[name=sheet]").select_option(label="Spring")
    expect(dialog).to_contain_text("x listens to y")
    tab.press("Cancel")
    tab.upload("old.csv", "source,target\nŞule,Can\nCan,Şule\n".encode("cp1254"))
    dialog.get_by_text("Encoding, layout and more").click()
    dialog.get_by_label("Text encoding").select_option(label="Turkish")
    expect(dialog).to_contain_text("Can listens to Şule")
    tab.key("Escape")
    assert tab.read("[scene.names.length, timeline.frame.round]") == [34, 10]


def test_a_bad_upload_loses_nothing_and_a_good_ones_names_stay_text(open_tab):
    tab = open_tab("round=10")
    tab.upload("broken.toml", "network = [")
    expect(tab.page.get_by_role("dialog")).to_contain_text("not valid TOML")
    tab.press("Cancel")
    # Several pieces long.
    ties = f"{MARKUP},{FORMULA}\n{FORMULA},Ann\nAnn,{MARKUP}\n"
    tab.upload("class.csv", "source,target\n" + ties * 20_000)
    expect(tab.page.get_by_role("dialog")).to_contain_text(f"Ann listens to {MARKUP}")
    tab.press("Use this")
    tab.page.mouse.move(*tab.spot(0))
    assert tab.text(".bs-tooltip b") == MARKUP
    tab.click(0)
    assert tab.page.locator(".bs-page img").count() == 0
    assert set(pd.read_csv(tab.download("Data")).agent) == {MARKUP, f"'{FORMULA}", "Ann"}
