from concurrent.futures import ThreadPoolExecutor

import pytest
from kombu import Connection

from referee import broker


@pytest.fixture
def connect(tmp_path):
    path = str(tmp_path / "queue.sqlite3")
    broker.connect(path).close()
    return lambda: Connection(transport=broker.Transport, transport_options={"path": path})


def take_all(connect):
    with connect() as connection:
        channel = connection.default_channel
        return [one.payload for one in iter(lambda: channel.basic_get("a", no_ack=True), None)]


def test_each_message_reaches_one_worker_in_order_and_leaves_nothing(connect):
    with connect() as connection:
        queue, other = connection.SimpleQueue("a"), connection.SimpleQueue("b")
        other.put("not for them")
        for number in range(200):
            queue.put(number)
        assert queue.qsize() == 200
        with ThreadPoolExecutor(4) as pool:
            shares = list(pool.map(take_all, [connect] * 4))
        assert sorted(number for share in shares for number in share) == list(range(200))
        assert all(share == sorted(share) for share in shares)
        assert (queue.qsize(), other.qsize()) == (0, 1)
