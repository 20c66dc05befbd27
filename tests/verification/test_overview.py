from proofs import library
from proofs.verifying.areas import AREAS


def test_each_topic_is_in_one_area():
    assert sorted(topic for area in AREAS.values() for topic in area.topics.split()) == sorted(library._TOPICS)
