from hypothesis import given
from hypothesis import strategies as st
from scrapy.settings import Settings

from webclass.crawling.components.defaults import configure
from webclass.fetch.pacing import Pacing

seconds = st.floats(0, 500)


def pacing(**given_settings):
    settings = Settings()
    settings.setdict(given_settings, "cmdline")
    configure(settings)
    return Pacing(settings)


@given(seconds, st.none() | seconds, st.none() | seconds, st.booleans(), seconds, seconds)
def test_a_host_never_rests_less_than_anyone_asked(least, earlier, latency, well, crawl_delay, retry_after):
    pace = Pacing(
        Settings({"DOWNLOAD_DELAY": least, "AUTOTHROTTLE_ENABLED": True, "CONCURRENT_REQUESTS_PER_DOMAIN": 8})
    )
    clock = pace.clock("a.example", 0.0, pace.delay("a.example", earlier, latency, well, crawl_delay), retry_after)
    assert clock.ready_at >= max(least, crawl_delay, retry_after)
    assert clock.slots == (1 if clock.ready_at else 8)


def test_the_delay_follows_a_slow_host_and_falls_back_only_on_good_replies():
    pace, delays = pacing(), [None]
    for latency, well in ((0.1, True), (8, True), (0, False), (0, True), (0, True), (0, True), (0, True), (900, True)):
        delays.append(pace.delay("a.example", delays[-1], latency, well, 0))
    assert delays[1:] == [1, 8, 8, 4, 2, 1, 1, 60]


def test_no_delay_means_none_unless_a_host_has_its_own():
    pace = pacing(DOWNLOAD_DELAY="0", DOWNLOAD_SLOTS='{"slow.example": {"delay": 3}}')
    assert [pace.delay(host, None, 5, True, 0) for host in ("a.example", "slow.example")] == [0, 3]
