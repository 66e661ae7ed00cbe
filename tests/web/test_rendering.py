import pytest

from statmill.web.rendering import grouped, sentence, under


@pytest.mark.parametrize(
    ("value", "shown"),
    [(-1234567.25, "−1 234 567.25"), (0.0, "0"), (1e-7, "0.0000001"), (None, "missing")],
)
def test_a_number_is_shown_in_full_with_no_mark_that_could_be_decimal(value, shown):
    assert grouped(value) == shown.replace(" ", "\u202f")


def test_a_row_is_indented_under_the_parts_that_it_shares_with_the_row_above():
    assert under("Industry > Food > Bread", "Industry > Metal") == "\u2003Food › Bread"
    assert under("Industry", "Industry") == "Industry"


def test_a_reason_gets_a_capital_unless_it_starts_with_a_file_name():
    assert [sentence("its row"), sentence("a.pdf gives"), sentence("")] == [
        *("Its row", "a.pdf gives", "")
    ]
