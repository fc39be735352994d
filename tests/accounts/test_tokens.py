from accounts.services.tokens import create_token, owner_of


def test_a_token_is_stored_hashed_and_read_in_one_query(student, django_assert_num_queries):
    secret = create_token(student, "laptop")
    assert secret not in str(list(student.tokens.values()))
    with django_assert_num_queries(1):
        assert owner_of(secret) == student
