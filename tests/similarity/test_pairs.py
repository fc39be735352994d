import numpy as np
import pytest

from scoring.answer_key import ScoringConfig, prepare
from scoring.similarity import Entry, comparable, find_copies, kind_of, right_answers
from tests.support.contest import table

ROWS = 1000


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture
def numbers(rng):
    """Twelve teams with one signal, and errors of their own."""
    signal = rng.normal(50, 10, ROWS)
    return [signal + rng.normal(0, 3, ROWS) for _ in range(12)]


def check(kind, sent, teams=None, common=()):
    entries = [Entry(n, teams[n] if teams else n) for n in range(len(sent))]
    columns = [np.reshape(one, (len(one), -1)) for one in [*sent, *common]]
    return find_copies(kind, entries, columns.__getitem__, columns[len(sent) :])


def pairs(*arguments, **options):
    return [(one.first.id, one.second.id) for one in check(*arguments, **options).matches]


def with_errors(truth, share, rng, classes):
    wrong = rng.random(len(truth)) < share
    return np.where(wrong, (truth + rng.integers(1, classes, len(truth))) % classes, truth)


@pytest.mark.parametrize(
    ("disguise", "relation", "decimals"),
    [
        (lambda values, rng: values, "identical", None),
        (lambda values, rng: values.astype(np.float32).astype(float), "identical", None),
        (lambda values, rng: values.round(2), "rounded", 2),
        (lambda values, rng: values.round(), "rounded", 0),
        (lambda values, rng: values + rng.normal(0, 0.1, ROWS), "close", None),
        (lambda values, rng: values * 1.001, "close", None),
    ],
)
@pytest.mark.parametrize("scale", [1, 1e-9, 1e90])
def test_a_disguised_copy_is_the_only_flag(disguise, relation, decimals, scale, numbers, rng):
    sent = [*numbers, disguise(numbers[4], rng)]
    [match] = check("numbers", [one * scale for one in sent]).matches
    assert (match.first.id, match.second.id) == (4, 12)
    if scale == 1:
        assert (match.evidence.relation, match.evidence.decimals) == (relation, decimals)


def test_one_wild_row_hides_nothing(numbers):
    copy = numbers[4].copy()
    copy[0] = 1e4
    assert pairs("numbers", [*numbers, copy]) == [(4, 12)]


def test_stretched_scores_are_still_a_copy(numbers):
    assert pairs("scores", [*numbers, numbers[2] * 3 - 7]) == [(2, 12)]


@pytest.mark.parametrize("classes", [2, 10, 300])
def test_flipped_labels_are_found_and_equal_scores_are_not(classes, rng):
    truth = rng.integers(classes, size=ROWS)
    sent = []
    for _ in range(20):  # every team has exactly 100 errors
        labels, wrong = truth.copy(), rng.choice(ROWS, 100, replace=False)
        labels[wrong] = (labels[wrong] + 1) % classes
        sent.append(labels)
    assert pairs("labels", sent, common=[truth]) == []
    copy = sent[3].copy()
    copy[:5] = (copy[:5] + 1) % classes
    [match] = check("labels", [*sent, copy], common=[truth]).matches
    assert (match.first.id, match.second.id, match.evidence.equal_rows) == (3, 20, ROWS - 5)


def test_being_right_together_is_no_evidence(rng):
    truth = rng.integers(2, size=ROWS)
    sent = [truth, truth, *(with_errors(truth, 0.2, rng, 2) for _ in range(5))]
    assert pairs("labels", sent) == [(0, 1)]
    assert pairs("labels", sent, common=[truth]) == []


def test_the_more_teams_share_a_file_the_less_it_says(numbers):
    found = [check("numbers", numbers + [numbers[0]] * more).matches for more in (1, 2, 3, 4)]
    assert [len(matches) for matches in found] == [1, 3, 6, 0]
    assert found[0][0].strength > found[1][0].strength > found[2][0].strength
    assert [matches[0].also for matches in found[:3]] == [0, 1, 2]


def test_a_baseline_and_a_constant_are_nobodys_own(numbers):
    assert pairs("numbers", [*numbers, numbers[0]], common=[numbers[0].round(3)]) == []
    assert pairs("numbers", [*numbers, np.zeros(ROWS), np.zeros(ROWS)]) == []


def test_two_teams_that_forgot_to_undo_a_logarithm_are_not_alike(numbers):
    assert pairs("numbers", [*numbers, np.log(numbers[0]), np.log(numbers[1])]) == []


def test_a_team_may_repeat_itself_and_its_first_upload_is_named(numbers):
    sent, teams = [*numbers, numbers[0], numbers[0] + 1e-3], [*range(12), 0, 0]
    assert pairs("numbers", sent, teams) == []
    assert pairs("numbers", [*sent, numbers[0]], [*teams, 5]) == [(0, 14)]


@pytest.mark.parametrize(("teams", "found"), [(0, []), (1, []), (2, [(0, 1)])])
def test_tiny_classes(teams, found, numbers):
    assert pairs("numbers", [numbers[0]] * teams) == found
    assert pairs("numbers", numbers[:teams]) == []


def test_a_file_of_another_shape_is_counted_as_skipped(numbers):
    findings = check("numbers", [*numbers, np.ones((ROWS, 2)), numbers[1]])
    assert (findings.skipped, len(findings.matches)) == (1, 1)


@pytest.mark.parametrize(
    ("metric", "truth", "one", "other", "kind"),
    [
        ("rmse", "1 2 3 4", "1.5 2 3 0", "1.50 2.0 3e0 -0", "numbers"),
        ("accuracy", "a b a b", "a a b b", "a a b b", "labels"),
        ("roc_auc", "0 1 0 1", ".1 .2 .3 .4", "0.1 0.2 0.3 0.4", "scores"),
        ("ari", "a b a b", "x x y z", "3 3 1 2", "labels"),
        ("map_at_k", "a b a b", "a a b b", "a a b b", "labels"),
        ("custom", "1 2 3 4", "1 2 3 5", "1.0 2 3 5", "numbers"),
        ("custom", "a b c d", "a b c e", "a b c e", "labels"),
    ],
)
def test_order_and_spelling_do_not_matter(metric, truth, one, other, kind):
    def file(cells, step=1):
        return table("id,y", list(enumerate(cells.split()))[::step])

    key = prepare(file(truth), ScoringConfig(metric))
    assert kind_of(key) == kind
    values = comparable(key, kind, file(one))
    assert np.array_equal(values, comparable(key, kind, file(other, -1)))
    assert not np.array_equal(values, comparable(key, kind, file(truth)))
    assert (right_answers(key) is not None) == (metric == "accuracy")
