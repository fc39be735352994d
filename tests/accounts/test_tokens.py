from accounts.services.tokens import create_token, owner_of


def test_a_token_is_stored_hashed_and_read_in_one_query(student, django_assert_num_queries):
    secret = create_token(student, "laptop")
    assert secret not in str(list(student.tokens.values()))
    with django_assert_num_queries(1):
        assert owner_of(secret) == student


def test_a_token_is_shown_once_and_can_be_revoked(student, browse):
    browser = browse(student)
    secret = browser.post("/account/tokens/", {"name": "laptop"}).context["secret"]
    page = browser.get("/account/").text
    assert "laptop" in page
    assert secret not in page
    assert owner_of(secret) == student
    browser.post(f"/account/tokens/{student.tokens.get().pk}/revoke/")
    assert owner_of(secret) is None
