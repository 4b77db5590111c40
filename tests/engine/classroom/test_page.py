"""The students' page in real Chromium, on a 320-pixel screen."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.engine.classroom.phones import joined
from vod_engine import Condition, Force, NewCosts
from vod_engine.classroom.plan import Plan
from vod_engine.games.condition import thesis_conditions

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on the PATH")
PATIENCE_MS = 20_000


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=CHROMIUM)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    errors = []
    with browser.new_context(viewport={"width": 320, "height": 568}, has_touch=True) as context:
        context.on("weberror", lambda error: errors.append(error.error))
        yield context.new_page()
    assert not errors


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def hold_back(phones):
    for phone in phones:
        phone.choose("D")


def test_it_is_small_self_contained_and_fits_in_light_and_dark(serve, page):
    host, asked = serve(), []
    page.on("request", lambda request: asked.append(request.url))
    assert len(page.goto(host.address).body()) < 100_000
    expect(page.get_by_role("status")).to_contain_text("You are in")
    expect(button(page, "Volunteer")).to_be_disabled()
    host.teacher.order("start", plan=Plan(thesis_conditions(12), parts=2).table())
    button(page, "Hold back").tap()
    expect(page.get_by_role("heading", name="Round 2 of 24")).to_be_visible()
    expect(page.get_by_role("timer")).to_contain_text("s left")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    for name in ("Volunteer", "Hold back"):
        box = button(page, name).bounding_box()
        assert min(box["width"], box["height"]) >= 64
        assert box["y"] + box["height"] < 568
    backgrounds = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2
    assert all(url.startswith(host.root) for url in asked)


def test_a_double_tap_a_reload_a_lost_signal_and_a_restart_cost_nothing(serve, page):
    host = serve(rounds=4, seconds=600)
    others = joined(host.address, 2)
    page.goto(host.address)
    expect(page.get_by_role("status")).to_contain_text("You are in")
    nickname, volunteer = page.locator("h1").inner_text(), button(page, "Volunteer")
    host.teacher.order("start")
    hold_back(others)
    expect(volunteer).to_be_enabled()
    volunteer.dblclick(delay=60)
    expect(page.get_by_role("heading", name="Round 2")).to_be_visible()
    button(page, "Hold back").tap()
    expect(page.get_by_role("status")).to_contain_text("You hold back")
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("You hold back")
    expect(volunteer).to_be_disabled()
    hold_back(others)
    expect(volunteer).to_be_enabled()
    page.route("**/api/choose", lambda route: route.abort())
    volunteer.tap()
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("Sending")
    page.unroute("**/api/choose")
    hold_back(others)
    expect(page.get_by_role("heading", name="Round 4")).to_be_visible()
    host.stop()
    expect(page.get_by_role("alert")).to_contain_text("No connection")
    button(page, "Hold back").tap()
    host = serve()
    hold_back(others)
    expect(page.get_by_role("status")).to_contain_text("The game is over")
    assert page.locator("h1").inner_text() == nickname
    student = host.room.students[3]
    assert [now[student.seat] for now in student.group.rounds] == list("CDCD")
    assert (len(host.room.students), set(student.group.by)) == (3, {"PPP"})
    expect(page.get_by_role("row", name="You cost 50 Volunteered in rounds 1, 3")).to_be_visible()
    expect(page.get_by_text("Score 60")).to_be_visible()


def test_typing_the_code_playing_and_voting_by_keyboard_in_other_words(serve, page, tmp_path):
    words = tmp_path / "words.toml"
    words.write_text('language = "nl"\nvolunteer = "</script><b>Ik"', "utf-8")
    host = serve(words, rounds=2)
    page.goto(f"{host.root}AAAAA")
    expect(page.get_by_role("alert").first).to_contain_text("not this class's code")
    page.keyboard.type(f"{host.setup['code'].lower()}\n")
    expect(page.get_by_role("status")).to_contain_text("You are in")
    host.teacher.order("start")
    expect(volunteer := button(page, "</script><b>Ik")).to_be_enabled()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Round 2")).to_be_visible()
    expect(volunteer).to_be_enabled()
    page.keyboard.press("Space")
    expect(page.get_by_role("status")).to_contain_text("The game is over")
    question = {"text": "<i>Who?", "options": ["a", "<b>b"]}
    host.teacher.order("ask", open=True, **question)
    expect(page.get_by_role("heading", name="<i>Who?")).to_be_focused()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(button(page, "<b>b")).to_have_attribute("aria-pressed", "true")
    assert host.teacher.order("ask", open=False, **question)["vote"]["tally"] == [0, 1]
    assert page.locator("html").get_attribute("lang") == "nl"


def test_a_phone_tells_the_treatment_as_it_happens(serve, page):
    changes = [Force(2, seat, "C") for seat in (1, 2)] + [NewCosts(3, (20, 20))]
    condition = Condition("clash", (50, 50), changes=changes, several="spoil", focal=1)
    host = serve()
    others, status = joined(host.address, 1), page.get_by_role("status")
    page.goto(host.address)
    expect(status).to_contain_text("You are in")
    host.teacher.order("start", plan=Plan((condition,), rounds=5).table())
    expect(page.locator("#if-C")).to_have_text("30 if you are the only one, else 0.")
    expect(page.get_by_role("table")).to_contain_text("singled out")
    hold_back(others)
    button(page, "Hold back").tap()
    expect(status).to_contain_text("makes you volunteer")
    expect(button(page, "Hold back")).to_be_disabled()
    hold_back(others)
    button(page, "Volunteer").tap()
    expect(status).to_contain_text("The game chose for you, and you got 0. The costs have changed.")
    expect(page.locator("#if-C")).to_have_text("60 if you are the only one, else 0.")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
