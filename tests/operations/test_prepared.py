import pytest

from accounts.models import User
from common.prepared import prepared


def test_a_prepared_query_takes_each_runs_values_and_reads_afresh(student, classmate):
    named = prepared(lambda pk, email: User.objects.filter(pk=pk, email=email, is_active=True))
    assert named(student.pk, student.email) == [student]
    assert named(classmate.pk, classmate.email) == [classmate]
    assert named(student.pk, classmate.email) == named(student.pk, "' OR 1=1 --%s") == []
    User.objects.filter(pk=student.pk).update(is_active=False)
    assert named(student.pk, student.email) == []


def test_a_value_that_the_query_rewrites_is_refused(student):
    with pytest.raises(AssertionError):
        prepared(lambda text: User.objects.filter(email__contains=text))("student")
