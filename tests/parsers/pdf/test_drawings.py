from msgspec.structs import astuple

from tests.parsers.pdf.documents import CATCH, document, grid, line, read, rectangle, table


def drawn(content, folder):
    page = read(document(content), folder)
    return [
        [tuple(map(round, astuple(box))) for box in boxes]
        for boxes in (page.rules, page.shades, page.pictures)
    ]


def test_strokes_and_thin_fills_that_continue_each_other_are_one_rule(tmp_path):
    content = f"2 w {line(20, 50, 100, 50)} S {rectangle(100, 49, 200, 51)} f"
    assert drawn(content, tmp_path) == [[(20, 49, 200, 51)], [], []]


def test_a_dotted_rule_is_a_rule(tmp_path):
    dots = "".join(rectangle(20, y, 21, y + 1) + "f " for y in range(40, 100, 2))
    assert drawn(dots, tmp_path) == [[(20, 40, 21, 99)], [], []]


def test_a_white_rule_counts_only_on_a_shade(tmp_path):
    rules = line(20, 60, 200, 60) + line(20, 160, 200, 160)
    content = f"0.8 g {rectangle(20, 40, 200, 80)} f 1 G 2 w {rules} S"
    assert drawn(content, tmp_path) == [[(20, 59, 200, 61)], [(20, 40, 200, 80)], []]


def test_cells_of_one_colour_are_one_shade(tmp_path):
    cells = "".join(rectangle(x, y, x + 50, y + 20) + "f " for x in (20, 70) for y in (40, 60))
    assert drawn(f"0.9 g {cells}", tmp_path) == [[], [(20, 40, 120, 80)], []]


def test_a_plotted_line_is_a_picture_even_where_it_is_level(tmp_path):
    assert drawn("20 200 m 60 200 l 100 260 l 140 220 l S", tmp_path) == [
        [],
        [],
        [(20, 40, 140, 100)],
    ]


def test_a_crowd_of_shapes_is_a_picture_and_the_table_beside_it_is_read(tmp_path):
    crowd = "".join(
        f"{n % 7 / 10} g {rectangle(40 + n % 251, 200 + n % 61, 45 + n % 251, 205 + n % 61)} f "
        for n in range(20_001)
    )
    page = read(document(table() + crowd), tmp_path)
    assert (grid(page), len(page.shades), len(page.pictures)) == (CATCH, 0, 1)
