"""A clinician's main paths, in headless Chromium."""

import csv
import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from support.browsing import chromium, open_dashboard, wait_until_drawn
from support.fabricated import add_session, put
from support.fabricated_cases import FILMED, LINES, varied_study

from playlens.assets.warehouse import publish
from playlens.dashboard.server import serving
from playlens.problems import PlaylensError
from playlens.store.manifests import Store
from playlens.tables.schema import SCALES

expect.set_options(timeout=120_000)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return varied_study(tmp_path_factory.mktemp("browsed") / "study")


@pytest.fixture(scope="module")
def url(study):
    with serving(study, 0) as url:
        yield url


@pytest.fixture(scope="module")
def shared_page(url):
    with chromium() as browser:
        yield open_dashboard(browser, url, base_url=url)


@pytest.fixture
def page(shared_page, url):
    """Fails a test in which the page reports an error, or asks any other server for anything."""
    faults, origin = [], url.partition("?")[0]
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: message.type == "error" and faults.append(message.text),
        "request": lambda request: request.url.startswith((origin, "data:", "blob:")) or faults.append(request.url),
    }
    for event, listener in listeners.items():
        shared_page.on(event, listener)
    yield shared_page
    for event, listener in listeners.items():
        shared_page.remove_listener(event, listener)
    assert faults == []


def go(page, path, **parameters):
    """As a link does, without loading the libraries again."""
    if not page.locator("#frame").count():
        page.goto("/")
        wait_until_drawn(page, "/")
    page.evaluate("href => dash_clientside.set_props('location', {href})", f"{path}?{urlencode(parameters)}")
    wait_until_drawn(page, path)


def pick(page, control, option):
    page.locator(f".control.{control} button").first.click()
    page.get_by_role("option", name=option).click()


def click_on(page, locator):
    """Charts take their clicks on a sheet that lies over the points."""
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    page.wait_for_selector(".hoverlayer .hovertext")
    page.mouse.down()
    page.mouse.up()


def moment_on_screen(page, source):
    """Waits until the video plays, and reads its file's time from the bar that the footage has along its bottom."""
    script = """source => {
        const video = document.querySelector('#screen video');
        if (!video?.src.includes(source) || video.readyState < 2 || video.seeking) return false;
        const canvas = new OffscreenCanvas(640, 360).getContext('2d');
        canvas.drawImage(video, 0, 0, 640, 360);
        const bar = canvas.getImageData(0, 358, 640, 1).data.filter((value, n) => n % 4 === 0 && value < 130);
        const start = Number(video.src.split('#t=')[1] ?? 0);
        return [bar.length / 4 - (video.currentTime - start)];
    }"""
    return page.wait_for_function(script, arg=source, polling=50).json_value()[0]


def download(page, table):
    with page.expect_download() as started:
        page.locator(f".table.{table} .tools > button").click()
    return started.value.path().read_bytes()


def test_the_token_leaves_the_address_and_the_port_is_not_shared(page, study, url):
    assert url.startswith("http://127.0.0.1:") and "token" not in page.url
    with pytest.raises(PlaylensError, match="in use"), serving(study, int(re.search(r":(\d+)/", url)[1])):
        pass


def test_from_the_list_of_children_to_a_peak_and_its_video(page):
    page.locator(".ag-cell", has_text="SIM01").click()
    wait_until_drawn(page, "/child")
    expect(page.locator(".notice.unusual")).to_contain_text("Session 5")

    click_on(page, page.locator(".chart.scores .subplot.xy .trace").first.locator(".point").nth(4))
    wait_until_drawn(page, "/play")
    expect(page.locator("h1")).to_have_text("SIM01 · Session 5")

    peak = page.get_by_role("button", name="Most movement")
    peak.click()
    start_s = max(0, float(peak.get_attribute("value")) - 3)
    assert moment_on_screen(page, "/clip") == pytest.approx(start_s, abs=0.7)


def test_the_timeline_and_the_transcript_lead_to_the_video_of_either_camera(page):
    go(page, "/play", session=FILMED)
    lane = page.locator(".timeline .nsewdrag").first
    lane.click(position={"x": lane.bounding_box()["width"] * 45 / 62, "y": 3})
    page.wait_for_url(re.compile(r"t=4[3-6]"))
    assert moment_on_screen(page, "start=4") == pytest.approx(42, abs=2)

    pick(page, "camera", "cam2")
    assert moment_on_screen(page, "/recording") == pytest.approx(40, abs=2)
    page.locator(".table.transcript .ag-cell", has_text="0:20").click()
    assert moment_on_screen(page, "#t=15") == pytest.approx(15, abs=0.7)
    page.get_by_text("Mark child and therapist").click()
    assert moment_on_screen(page, "skeletons=1") == pytest.approx(15, abs=0.7)


def test_a_transcript_stays_text_and_can_be_searched_and_downloaded(page):
    go(page, "/review")
    go(page, "/play", session=FILMED)
    said = page.locator(".table.transcript .ag-cell.prose")
    expect(said).to_have_text(list(LINES))
    for n in (0, 1):
        page.evaluate("n => Plotly.Fx.hover(document.querySelector('.timeline .js-plotly-plot'), "
                      "[{curveNumber: 4, pointNumber: n}], 'x3y3')", n)  # fmt: skip
        expect(page.locator(".hovertext")).to_contain_text(LINES[n][:45])
    assert page.evaluate("window.ran") is None and page.locator("main :is(img, script, strong)").count() == 0

    assert download(page, "transcript").decode("utf-8-sig").count(",'=1+1,") == 1
    page.locator(".table.transcript input").first.fill("KALIN")
    expect(said).to_have_text([LINES[1]])
    content = download(page, "transcript")
    assert content.startswith(b"\xef\xbb\xbf")
    assert [row["Said"] for row in csv.DictReader(content.decode("utf-8-sig").splitlines())] == [LINES[1]]


def test_one_click_answers_a_review(page, study):
    go(page, "/review")
    for place in range(3):
        expect(page.locator(".stills img").nth(place)).not_to_have_js_property("naturalWidth", 0)
    page.get_by_role("button", name="Swap child and therapist").click()
    expect(page.locator("h2").first).to_contain_text("0:30–0:41")
    assert (study.root / "reviews.csv").read_text(encoding="utf-8-sig").split()[1] == f"{FILMED},cam1,10.00,16.13,swap"


def test_filters_apply_and_a_new_session_appears_by_itself(page, study):
    go(page, "/")
    pick(page, "therapist", "SIM-T1")
    expect(page.locator(".heading p")).to_have_text("Children: 2 · Sessions: 10")
    add_session(study, "SIM04", 1)
    publish(study)
    expect(page.locator(".ag-cell", has_text="SIM04")).to_be_visible()
    page.locator(".control.from input").press_sequentially("09092025")
    expect(page.locator(".heading p")).to_have_text("Children: 1 · Sessions: 9")


def test_the_study_page_in_turkish(page):
    go(page, "/study")
    page.get_by_role("button", name="Türkçe").click()
    try:
        expect(page.locator(".table.models")).to_contain_text("Ortalamayı söylemekten iyi değil")
        assert "Öfke;Ortalamayı söylemekten iyi;" in download(page, "models").decode()
    finally:
        page.context.clear_cookies(name="playlens-language")


def test_a_report_of_ten_scales_in_six_segments_prints_on_one_sheet(page, study):
    partition, numbers = Store(study).partition("session", "SIM02-2"), range(1, 7)
    starts = [10.0 * n - 10 for n in numbers]
    put(partition, "segments", {"segment_no": numbers, "kind": "play", "start_s": starts})
    put(partition, "cpti_labels", {"segment_no": sorted([*numbers] * 10), "scale": SCALES * 6, "score": 2.5})
    put(partition, "synchrony", {"segment_no": numbers, "signal": "movement", "surrogate_z": 3.0})
    partition.save()
    publish(study)
    for session_id in (FILMED, "SIM02-2"):
        page.goto(f"/report?session={session_id}")
        assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == 1
