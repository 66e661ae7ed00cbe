"""Give each reading of a document the state that the document's own evidence supports."""

from msgspec.structs import replace

from statmill.model.origin import Origin
from statmill.model.reading import Extraction, Reading, State


def verify_document(extraction: Extraction, lexicon: str = "") -> Extraction:
    tables = (replace(t, readings=tuple(map(_judge, t.readings))) for t in extraction.tables)
    return replace(extraction, tables=tuple(tables))


def _judge(reading: Reading) -> Reading:
    if reading.state is not State.UNCONFIRMED:
        return reading
    if reading.doubt:
        return replace(reading, state=State.FLAGGED, evidence=reading.doubt)
    if reading.origin is Origin.AGREED:
        return replace(reading, state=State.CONFIRMED, evidence="two OCR engines agree")
    if reading.origin is not Origin.DIGITAL:
        return replace(reading, state=State.FLAGGED, evidence="nothing confirms this reading")
    return reading
