import threading
import time

import pytest

import cellsift
from cellsift.errors import SavedFileError, UsageError
from cellsift.labelling.history import ConflictError
from cellsift.storage.label_entries import Choice


def said(session, row):
    cells = session.row(row).cells
    return {cell.column: (cell.wrong, cell.correction) for cell in cells if cell.wrong is not None}


def flagged(session, **filters):
    assert session.wait_for_findings(60)
    return session.findings(count=1000, **filters).findings


def test_suspects_are_marked_but_are_not_labels(session):
    finding = flagged(session)[0]
    cells = {cell.column: cell for cell in session.row(finding["row"]).cells}
    assert cells[finding["column"]].suspect
    assert all(cell.wrong is None for cell in cells.values())
    assert not session.labels_path.exists()


def test_it_asks_and_finds_as_the_library_does_and_resumes_there(open_session, orders):
    session, detector = open_session(orders), cellsift.Detector().fit(orders)
    for _ in range(3):
        row = session.next_row().row
        assert row == detector.ask()
        session.label(row, ["zip"], {"city": "Ely"})
        detector.label(row, ["zip"], {"city": "Ely"})
    session.skip(detector.ask())
    detector.skip(detector.ask())
    resumed = open_session(orders)
    assert resumed.next_row().row == session.next_row().row == detector.ask()
    assert resumed.wait_for_findings(60)
    assert resumed.status().counts.flagged == detector.detect().errors.height


def test_undo_walks_back_every_kind_of_step(session, open_session, orders):
    session.label(0, corrections={"city": "Ely"})
    first = said(session, 0)
    session.label_cell(0, "city", wrong=False)
    session.skip(1)
    session.choose(Choice("tags"))
    session.clear(0)
    for _ in range(4):
        session.undo()
    resumed = open_session(orders)
    assert said(resumed, 0) == first
    assert (resumed.status().skipped, resumed.saved().choices) == (0, [])
    assert session.undo().row == 0
    assert said(session, 0) == {}
    with pytest.raises(UsageError, match="nothing to undo"):
        session.undo()


def test_skipping_keeps_the_cells_already_judged(session):
    row = session.next_row().row
    session.label_cell(row, "city", wrong=True)
    assert "keeps its label: city wrong" in session.skip(row).message
    assert session.status().skipped == 0
    assert said(session, row) == {"city": (True, None)}
    assert session.next_row().row != row


def test_a_correction_may_be_empty_but_not_the_same_text(session):
    zip_code = session.table.cells["zip"][0]
    session.label(0, corrections={"city": "", "zip": zip_code})
    assert (said(session, 0)["city"], said(session, 0)["zip"]) == ((True, ""), (True, None))


def test_verdicts_and_choices_change_the_findings(session):
    first, *rest = flagged(session)
    session.label_cell(first["row"], first["column"], wrong=False)
    assert first not in session.findings(count=1000).findings

    other = flagged(session)[0]
    session.choose(Choice(other["column"], other["value"]))
    assert other["value"] not in [one["value"] for one in flagged(session, column=other["column"])]

    column = flagged(session)[0]["column"]
    session.choose(Choice(column))
    assert flagged(session, column=column) == []
    assert session.status().counts.flagged < len(rest)

    kind = session.smells()[0]["kind"]
    session.choose(Choice(kind))
    session.wait_for_findings(60)
    assert kind not in [smell["kind"] for smell in session.smells()]


def test_context_gives_common_values_and_the_rows_sharing_a_key(session):
    cells = session.table.cells
    context = session.context(0, "category")
    assert context.common[0] == cells["category"].value_counts(sort=True).row(0)
    peers = context.peers
    assert peers.key != "category"
    assert peers.count == (cells[peers.key] == peers.key_value).sum() - 1
    assert peers.values[0][0] == cells["category"][0]
    assert peers.rows[0][0] == 2
    assert {texts[0] for _, texts in peers.rows} == {peers.key_value}


def test_a_column_of_unique_values_is_not_shown_by_its_first_in_the_alphabet(session):
    shown = [value for value, _ in session.context(0, "order_id").common]
    assert shown != sorted(session.table.cells["order_id"])[: len(shown)]


def test_two_sessions_share_their_work(open_session, orders):
    one, two = open_session(orders), open_session(orders)
    one.label_cell(5, "city", wrong=True, correction="Ely")
    two.label_cell(5, "zip", wrong=False)
    assert said(one, 5) == {"city": (True, "Ely"), "zip": (False, None)}
    with pytest.raises(UsageError, match="another window"):
        one.undo()

    row = one.next_row().row
    two.label(row, ["state"])
    with pytest.raises(ConflictError, match=r"another window \(state wrong\)"):
        one.label(row)
    assert said(two, row)["state"] == (True, None)
    one.label(row)
    one.undo()
    assert said(two, row)["state"] == (True, None)


def test_labelling_goes_on_while_the_findings_are_worked_out(session, monkeypatch):
    session.wait_for_findings(60)
    started, release, detect = threading.Event(), threading.Event(), cellsift.Detector.detect

    def slow(detector):
        started.set()
        release.wait(60)
        return detect(detector)

    monkeypatch.setattr(cellsift.Detector, "detect", slow)
    session.label(session.next_row().row)
    assert started.wait(60)
    session.label(session.next_row().row)
    assert (session.status().labelled, session.status().updating) == (2, True)
    release.set()
    assert session.wait_for_findings(60)
    assert (session.status().updating, session.status().failure) == (False, None)


def test_a_failed_update_is_shown(session, monkeypatch):
    monkeypatch.setattr(cellsift.Detector, "detect", lambda detector: 1 / 0)
    session.label(0)
    session.wait_for_findings(60)
    assert "ZeroDivisionError" in session.status().failure


def test_nothing_is_confirmed_or_written_when_it_cannot_be_saved(session):
    for bad in (
        lambda: session.label(400),
        lambda: session.label(0, ["town"]),
        lambda: session.choose(Choice("town")),
        lambda: session.choose(Choice("typo", "x")),
    ):
        with pytest.raises(UsageError):
            bad()
    assert not session.labels_path.exists()
    session.labels_path.write_text("someone else's file")
    with pytest.raises(SavedFileError):
        session.label(0)
    session.labels_path.unlink()
    assert session.status().labelled == 0


def test_paging_shows_every_finding_however_they_are_ranked_again(session):
    seen = []
    while findings := session.findings(seen=seen, count=12).findings:
        seen += [(finding["row"], finding["column"]) for finding in findings]
        session.label_cell(*seen[-1], wrong=False)
        session.wait_for_findings(60)
    assert len(seen) == len(set(seen)) > 10
    assert {(one["row"], one["column"]) for one in flagged(session)} <= set(seen)


def test_counts_tell_rows_from_cells_and_fall_at_once(shop):
    first, *rest = flagged(shop)
    shop.label_cell(first["row"], first["column"], wrong=True)
    shop.label(0)
    status = shop.status()
    assert (status.labelled, status.labelled_cells, status.counts.unjudged) == (1, 1, len(rest))


def test_settled_findings_are_still_settled_after_a_restart(open_session, tmp_path):
    table = tmp_path / "tidy.csv"
    table.write_text("size,colour\n" + "small,red\nlarge,blue\n" * 40)
    for rows, steady in [(range(3), 3), (range(3, 6), 5)]:
        session = open_session(table)
        for row in rows:
            session.label(row)
        resumed = open_session(table)
        while resumed.status().updating:
            time.sleep(0.02)
        assert resumed.status().stability.steady_rows == steady
    assert resumed.status().stability.settled
