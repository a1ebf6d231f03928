"""The report in headless Chromium. Nothing here depends on how long a step takes."""

import csv
import io
import random
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from browser import chromium, drawn

DATA = Path(__file__).resolve().parents[2] / "examples/data"
PLAIN_TREE = ["--search", "greedy", "--prune", "none"]
PENGUINS = [DATA / "penguins.csv", "--target", "species"]
TENNIS = [DATA / "tennis.csv", "--target", "play", "--algorithm", "id3"]
PATIENCE_MS = 120_000


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def report(browser, treecast, tmp_path):
    """Trains a tree and opens its page, which must raise no error and load nothing else."""
    faults = []
    page = browser.new_page(viewport={"width": 1400, "height": 900}, offline=True)
    page.set_default_timeout(PATIENCE_MS)
    address = (tmp_path / "report.html").as_uri()
    page.on("pageerror", faults.append)
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.on("request", lambda request: request.url == address or faults.append(request.url))

    def open_report(*arguments):
        treecast("train", *arguments, *PLAIN_TREE, "-o", "model.json", "-o", "report.html")
        page.goto(address)
        drawn(page)
        return page

    yield open_report
    page.close()
    assert faults == []


def write_table(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def names(page):
    drawn(page)
    return sorted(page.locator("#cards .name").all_text_contents())


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    drawn(page)
    return page.text_content("#heading")


def trace(page, row):
    for label in page.locator("#row label").all():
        value, field = row[label.locator("span").text_content()], label.locator("[data-slot]")
        levels = field.locator("option").all_text_contents()
        if levels:
            known = value in levels
            field.select_option(label=value if known else "(any other)" if value else "(missing)")
        else:
            field.fill(value)
    page.evaluate("document.getElementById('row').requestSubmit()")
    return page.text_content("#heading")


def test_a_typed_row_reaches_the_leaf_that_predict_gives(report, treecast, tmp_path):
    page = report(*PENGUINS, "--max-leaves", 8)
    cuts = re.findall(r"<= ([\d.]+)", treecast("show", "model.json"))
    columns = page.locator("#row label span").all_text_contents()
    choice = random.Random(0).choice
    texts = {"island": ["Biscoe", "Dream", "Torgersen", "Mars", ""], "sex": ["male", "female", ""]}
    rows = [[choice(texts.get(name, [*cuts, "", "1e9"])) for name in columns] for _ in range(16)]
    write_table(tmp_path / "rows.csv", [["id", *columns], *([0, *row] for row in rows)])
    answers = csv.DictReader(
        io.StringIO(treecast("predict", "model.json", "rows.csv", "--explain"))
    )

    reached = set()
    for row, answer in zip(rows, answers, strict=True):
        heading = trace(page, dict(zip(columns, row, strict=True)))
        assert heading == f"Leaf {answer['leaf']}: {answer['prediction']}"
        rule = " and ".join(page.locator("#rule li").all_text_contents())
        assert rule == re.sub("[()]", "", answer["reason"])
        reached.add(heading)
    assert len(reached) >= 4


def test_text_in_a_number_field_is_refused(report):
    page = report(*PENGUINS, "--max-depth", 1)
    page.get_by_label("flipper_length_mm").fill("2,5")
    assert "“2,5” is not a number" in page.text_content("#problem")


def test_the_keyboard_walks_folds_and_zooms(report):
    page = report(*TENNIS)
    assert len(names(page)) == 8
    page.focus("#fit")
    assert press(page, "Tab", "ArrowDown") == "Leaf 0: yes"
    assert press(page, "ArrowRight") == "Split on wind"
    press(page, "Enter")
    assert names(page) == ["humidity", "no", "outlook", "wind", "yes", "yes"]
    assert press(page, "ArrowDown") == "Leaf 1: no"
    assert len(names(page)) == 8
    assert press(page, "Home") == "Split on outlook"

    width = page.locator("#ring").bounding_box()["width"]
    press(page, "+")
    assert page.locator("#ring").bounding_box()["width"] > 1.3 * width


def test_the_pointer_selects_folds_and_drags(report):
    page = report(*TENNIS)
    card = page.locator("#cards .name", has_text="humidity")
    card.click()
    assert page.text_content("#heading") == "Split on humidity"
    card.click()
    assert len(names(page)) == 6

    before = card.bounding_box()
    page.mouse.move(100, 300)
    page.mouse.down()
    page.mouse.move(140, 300)
    page.mouse.up()
    drawn(page)
    assert card.bounding_box()["x"] == pytest.approx(before["x"] + 40, abs=1)


def test_the_page_lays_cards_out_as_the_still_picture_does(report, tmp_path):
    page = report(*PENGUINS, "--max-leaves", 9, "-o", "tree.svg")
    page.click("#unfold-all")
    drawn(page)

    def corners(transforms):
        points = sorted(tuple(map(float, re.findall(r"[-\d.]+", text))) for text in transforms)
        return [(x - points[0][0], y - points[0][1]) for x, y in points]

    live = page.eval_on_selector_all(
        "#cards > g", "all => all.map(g => g.getAttribute('transform'))"
    )
    still = ElementTree.parse(tmp_path / "tree.svg").findall("{*}g")
    assert len(live) == 17
    assert corners(live) == corners(group.get("transform") for group in still)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_stands_out_in_either_colour_scheme(report, scheme):
    page = report(*TENNIS)
    page.emulate_media(color_scheme=scheme)

    def luminance(selector, style):
        colour = page.eval_on_selector(selector, f"element => getComputedStyle(element).{style}")
        parts = [(int(part) / 255) ** 2.2 for part in re.findall(r"\d+", colour)]
        return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2] + 0.05

    for text, ground in [
        (luminance("header .quiet", "color"), luminance("body", "backgroundColor")),
        (luminance(".footer", "fill"), luminance(".card", "fill")),
    ]:
        assert (ground / text if scheme == "light" else text / ground) > 4.5


def test_names_stay_text(report, tmp_path):
    feature, target = "</script><i id=x>", "<!--<script>"
    levels, classes = ["<b id=x>'", '"><u id=x>'], ["<img id=x>", "&amp;</title>"]
    rows = [[feature, target], *zip(levels * 5, classes * 5, strict=True)]
    page = report(write_table(tmp_path / "odd.csv", rows), "--target", target)
    assert page.locator("#x").count() == 0
    assert names(page) == sorted([feature, *classes])
    assert trace(page, {feature: levels[1]}).endswith(classes[1])
    assert classes[0] in page.locator("#confusion th").all_text_contents()


def test_only_the_cards_in_view_exist_in_a_tree_of_5000_leaves(report, tmp_path):
    rows = [["x", "y"], *([x, x + 0.5] for x in range(5000))]
    page = report(write_table(tmp_path / "line.csv", rows), "--target", "y")
    assert "5,000 leaves" in page.text_content("header")
    page.click("#unfold-all")
    drawn(page)
    assert page.locator("#map").bounding_box()["height"] > 300
    assert page.locator("#canvas *").count() < 100

    assert trace(page, {"x": "123"}) == "Leaf 123: 123.5"
    assert "123.5" in names(page)
    assert len(names(page)) < 100
