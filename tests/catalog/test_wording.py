from statmill.catalog.wording import signs_beyond


def test_a_sign_that_the_notes_explain_is_not_shown_twice():
    legend = "p: Provisional\nx: Confidential"
    assert signs_beyond("p Provisional\nSource: customs", legend) == "x: Confidential"
    assert signs_beyond(None, legend) == legend
    assert signs_beyond("Source: customs", None) == ""
