import pytest

from webclass.classify.verdict import Kind, Verdict
from webclass.hints.hint import Hint
from webclass.store.frontier.ranking import Ranking, rule_records

MEMBER = Hint("https://u.example/~ines/", "researcher", "cfp.committee", 0.75, features=("u:~", "a:ines"))


def test_a_later_crawl_knows_what_this_one_learned(database):
    ranking, later = Ranking(), Ranking()
    verdicts = [Verdict(Kind.CONTENT, "researcher"), Verdict(Kind.JUNK), Verdict(Kind.JUNK), Verdict(Kind.UNREACHABLE)]
    with database.write() as connection:
        for verdict in verdicts:
            ranking.learn(connection, [(MEMBER, "cfp", verdict)])
            ranking.save(connection)
        later.learn(connection, [])
        assert rule_records(connection) == [("cfp", "researcher", "cfp.committee", 3, 1)]
    assert later.priority(MEMBER) == pytest.approx(ranking.priority(MEMBER))
    assert later.priority(MEMBER) < MEMBER.priority
