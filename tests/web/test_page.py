"""The page, in real Chromium."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright
from review_support import LINES, edit, serving, toy_folder, written
from support import assert_valid_ud, corpus_of

import annoport
from annoport.workflows.reviewing import Review
from annoport.workflows.reviewing.edits import Label

PATIENCE = 180_000  # Milliseconds. A first run compiles kernels.
MARKUP = "<script>document.title=1</script>", "<img", 'src=x"onerror="document.title=1'
QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    with serving(toy_folder(tmp_path_factory.mktemp("page"))) as (_, address):
        yield address


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    corpus = corpus_of("كتب/VERB/0/root الولد/NOUN/1/nsubj رسالة/NOUN/1/obj", "a/X/0/root b/X/1/dep c/X/1/dep")
    file = written(corpus, tmp_path_factory.mktemp("page") / "plain.conllu")
    with Review(file) as review:
        edit(review, 1, Label(1, "lemma", "stranded"))
    text = file.read_text().replace("a b c", " ".join(MARKUP))
    for letter, word in zip("abc", MARKUP, strict=True):
        text = text.replace(f"\t{letter}\t", f"\t{word}\t")
    file.write_text(text)
    with serving(file) as (_, address):
        yield address


@contextmanager
def opened(browser, address):
    """A tab that must log no error, such as a breach of its security policy. A refused edit is none."""
    page, errors = browser.new_page(viewport={"width": 1280, "height": 800}), []
    page.set_default_timeout(PATIENCE)
    page.on("pageerror", errors.append)
    page.on("console", lambda message: "status of 4" in message.text or errors.append(message.text))
    page.goto(address)
    page.wait_for_selector("#picture svg")
    yield page
    page.close()
    assert errors == []


def press(page, *keys):
    """Press keys, or type what is in a list, and wait for each answer."""
    for key in keys:
        page.keyboard.type(*key) if isinstance(key, list) else page.keyboard.press(key)
        page.wait_for_selector("body[aria-busy=false]")


def column(page, layer):
    return page.locator(f"#words td[data-layer={layer}]").all_inner_texts()


def drawn(page, word, layer="form", row=""):
    return page.locator(f'#picture [data-row="{row}"][data-word="{word}"][data-layer={layer}]')


def downloaded(page, action, path):
    with page.expect_download() as download:
        action()
    download.value.save_as(path)
    return path


def test_correct_by_keyboard_and_reload(browser, toy):
    with opened(browser, toy) as page:
        press(page, "g", ["1"], "Enter", "t", ["prop"], "Enter", "l", ["Rex"], "Enter")
        press(page, "f", ["Plur"], "Tab", ["Case=Nom"], "Enter", "e", ["ORG"], "Enter", ["2"], "Enter")
        press(page, "a", ["2"], "Enter", ["obj"], "Enter", "k", ["."], "Enter", "h", ["0"], "Enter")
        assert "The model redrew" in page.inner_text("#message")
        press(page, "ArrowRight", "r", ["obl:tmod"], "Enter", "s", "ArrowLeft", [" "], "Enter")
        page.reload()
        page.wait_for_selector("#picture svg")
        first = [column(page, layer)[0] for layer in ("upos", "lemma", "feats", "NER", "head")]
        assert first == ["PROPN", "Rex", "Case=Nom Number=Plur", "B-ORG", "root"]
        assert "(obj)" in column(page, "ArgOf")[0]
        assert column(page, "links")[0].endswith(", .")
        assert (column(page, "deprel")[1], column(page, "NER")[1:3]) == ("obl:tmod", ["I-ORG", "I-ORG"])
        words = len(column(page, "upos"))
        for key, change in ("u", -1), ("Shift+U", 0), ("Control+z", -1), ("m", -2):
            press(page, key)
            assert len(column(page, "upos")) == words + change
        press(page, "ArrowRight", "Shift+S")
        assert len(column(page, "upos")) == 1
        press(page, "Shift+M", "Shift+?")
        assert len(column(page, "upos")) == words - 2
        assert "Begin a sentence at this word" in page.inner_text("#panel")


def test_correct_by_mouse_and_ask_why(browser, toy):
    with opened(browser, toy + "#1,0") as page:
        drawn(page, 0, "upos").click()
        expect(page.locator("#why")).to_contain_text("Votes")
        drawn(page, 2).drag_to(drawn(page, 0))
        expect(page.locator("#words td.sure")).to_contain_text(["3 "])
        drawn(page, 0).drag_to(drawn(page, 0, row="en"))
        expect(page.locator("#message")).to_contain_text("linked")
        page.locator("#words td[data-layer=head]").first.dblclick()
        drawn(page, 1).click()
        expect(page.locator("#words td[data-layer=head]").first).to_contain_text("2 ")


def test_a_second_tab_cannot_overwrite_the_first(browser, toy):
    with opened(browser, toy + "#2,0") as first, opened(browser, toy + "#2,0") as second:
        press(first, "l", ["one"], "Enter")
        press(second, "l", ["two"], "Enter")
        assert "changed elsewhere" in second.inner_text("#message")
        assert column(second, "lemma")[0] == "one"


def test_search_fix_like_cases_retrain_and_export(browser, toy, tmp_path):
    with opened(browser, toy) as page:
        press(page, "/", ["pattern { X [form=pe] "], "Control+Enter")
        expect(page.locator("#found .error")).to_contain_text("^")
        press(page, "End", ["}"], "Tab", ["X.upos"], "Enter")
        count = sum(" pe " in line for line in LINES)
        expect(page.locator("#found .groups .hit")).to_have_text(f"ADP{count}")
        table = downloaded(page, page.locator(".matches").get_by_text("TSV").click, tmp_path / "matches.tsv")
        assert len(table.read_text().splitlines()) == count + 1

        page.locator(".matches .hit").last.press("Enter")
        expect(page.locator("#text .current")).to_have_text("pe")
        press(page, "t", ["part"], "Enter", "c")
        page.locator("#panel .hit input").first.uncheck()
        page.get_by_text(f"Fix {count - 2} cases").press("Enter")
        expect(page.locator("#message")).to_contain_text(f"in {count - 2} like cases")

        press(page, "/")
        page.get_by_text("Review these").press("Enter")
        expect(page.locator("#tally")).to_contain_text(f"0 of {count} done")
        press(page, *"yyxyyy")
        assert page.inner_text("#tally").startswith(f"6 of {count} done · 5 of")
        press(page, "q", ["most"], "Enter", "y", "Shift+R", "Enter")
        expect(page.locator("#panel")).to_contain_text("Tested on 1 other")
        assert "New model alone" in page.inner_text("#panel .scores")

        press(page, "Escape", "Shift+E")
        exported = downloaded(page, lambda: press(page, "Enter"), tmp_path / "corrected.conllu")
    assert_valid_ud(exported)
    corpus = annoport.read(exported)
    assert corpus.upos.isin("PART")[corpus.form.isin("pe")].sum() == count - 1


def test_arabic_runs_right_to_left_and_a_cycle_is_refused(browser, plain):
    with opened(browser, plain + "#0,0") as page:
        for words in ([drawn(page, word) for word in range(3)], page.locator("#text span").all()):
            places = [word.bounding_box()["x"] for word in words]
            assert places == sorted(places, reverse=True)
        press(page, "ArrowLeft")
        assert page.inner_text("#text .current") == "الولد"
        press(page, "ArrowRight", "h", ["رسا"], "Enter")
        assert "cycle" in page.inner_text("#question")
        press(page, "Enter")
        assert column(page, "head")[0] == "root"
        press(page, "h", ["3"], "Enter", ["swap"], "Enter")
        assert column(page, "head")[::2] == ["3 رسالة", "root"]


def test_a_correction_that_no_longer_fits_is_shown_and_dismissed(browser, plain):
    with opened(browser, plain) as page:
        page.get_by_text("Corrections to 1 segment no longer fit").press("Enter")
        expect(page.locator("#panel")).to_contain_text("stranded")
        page.get_by_role("button", name="Dismiss").press("Enter")
        expect(page.locator("#panel")).to_be_hidden()
        page.reload()
        page.wait_for_selector("#picture svg")
        assert page.locator("#misfits").is_hidden()


def test_a_word_is_never_markup(browser, plain):
    with opened(browser, plain + "#1,0") as page:
        press(page, "l", [MARKUP[0]], "Enter", "ArrowRight", "h")
        for part in ("#text", "#words", "#picture", "#options", "#message"):
            assert MARKUP[0] in page.text_content(part)
        press(page, "Escape", "/", ["pattern { X [upos=X] }"], "Tab", ["X.form"], "Enter")
        expect(page.locator(".groups")).to_contain_text(MARKUP[0])
        assert page.locator("body :is(script, img)").count() == 0
        assert page.title().startswith("plain.conllu")
