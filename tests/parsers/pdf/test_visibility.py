import pytest

from tests.parsers.pdf.documents import document, line, read, rectangle, text, texts

OVER = rectangle(90, 40, 140, 55)
FIGURE = text(100, 50, "417")
FIVE_CORNERS = "0 0 m 400 0 l 400 150 l 400 300 l 0 300 l 0 0 l h W n "


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(f"1 g {FIGURE}", id="white on paper"),
        pytest.param(f"{OVER} f {FIGURE}", id="black on black"),
        pytest.param(f"3 Tr {FIGURE}", id="not painted"),
        pytest.param(f"{FIGURE} 1 g {OVER} f", id="covered"),
        pytest.param(f"{FIVE_CORNERS} {FIGURE} 1 g {OVER} f", id="covered within a clip"),
        pytest.param(f"{FIGURE} 1 G 20 w {line(90, 47, 140, 47)} S", id="under a thick stroke"),
        pytest.param(f"{rectangle(0, 0, 90, 90)} W n {FIGURE}", id="clipped"),
        pytest.param(text(500, 50, "417"), id="off the page"),
        pytest.param(text(100, 50, "417", size=0.3), id="microscopic"),
    ],
)
def test_text_that_cannot_be_seen_is_left_out(content, tmp_path):
    assert texts(read(document(text(20, 50, "Cod") + content), tmp_path)) == ["Cod"]


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(f"{OVER} f 1 g {FIGURE}", id="white on black"),
        pytest.param(f"{FIGURE} /Half gs 1 g {OVER} f", id="under a veil"),
        pytest.param(f"{FIGURE} /Multiply gs 1 1 0 rg {OVER} f", id="highlighted"),
        pytest.param(f"{FIGURE} {line(90, 47, 140, 47)} S", id="struck through"),
        pytest.param(f"{FIGURE} {OVER} {rectangle(91, 41, 139, 54)} f*", id="framed"),
        pytest.param(f"{text(100, 50, '999')} 1 g {OVER} f 0 g {FIGURE}", id="on a patch"),
    ],
)
def test_text_that_can_be_seen_is_kept(content, tmp_path):
    assert texts(read(document(content), tmp_path)) == ["417"]


def test_a_number_that_is_partly_clipped_is_in_doubt(tmp_path):
    content = f"{rectangle(105, 0, 400, 300)} W n {text(100, 50, '41700   52')}"
    words = read(document(content), tmp_path).words
    assert [(word.text, bool(word.doubt)) for word in words] == [("1700", True), ("52", False)]


def test_the_crop_box_cuts_text_off_and_moves_the_origin(tmp_path):
    pdf = document(text(20, 50, "Cod") + FIGURE)
    pdf[0].set_cropbox((80, 20, 300, 200))
    page = read(pdf, tmp_path)
    assert (page.width, page.height, texts(page)) == (220, 180, ["417"])
    assert (page.words[0].box.x0, page.words[0].box.y0) == pytest.approx((20, 22))


def test_a_layer_that_is_switched_off_is_left_out(tmp_path):
    pdf = document(FIGURE)
    pdf[0].insert_text((20, 80), "Draft", oc=pdf.add_ocg("draft", on=False))
    assert texts(read(pdf, tmp_path)) == ["417"]
