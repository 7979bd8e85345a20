"""What a crawl of the learn archive finds when it starts from the calls' home pages alone.

It also draws a sample of the people on the committees of whole sites, and counts two faults in it. `--list` prints the
sample, without the hosts that are kept aside, so that it can be read against the pages.
"""

import argparse
import json
import random
import re
import tempfile
from collections import defaultdict

import corpus
from commands import Workspace

from webclass.urls import site_of

RULES = ("cfp.committee", "cfp.chairs")
SAMPLE = 300
PROGRAMME = re.compile(r"program|schedule|agenda|accepted|papers|session|talks|abstracts|proceedings", re.IGNORECASE)
COMMITTEE = re.compile(r"commit|organi[sz]|chair|call|cfp", re.IGNORECASE)


def is_only_in_programmes(person, site, listed, score):
    """Whether its site names the person only at a programme's addresses, and no label has them on the committee."""
    names = [url.rstrip("/").partition(site)[2] for url in person["sources"] if site_of(url) == site]
    in_programmes = all(PROGRAMME.search(name) and not COMMITTEE.search(name) for name in names)
    return in_programmes and not any(score.same_person(person["name"], each) for each in listed)


def report_sample(people, calls, labels, score, is_listed):
    """A second row is any other row with the person's name, so a true namesake counts as one."""
    whole = {site_of(label["url"]) for label in labels if label["kind"] == "other"}
    committees = defaultdict(list)
    for label in labels:
        for names in score.choices(label.get("values", {}).get("committee") or []):
            committees[site_of(label["url"])] += names or []
    sites = {
        member["id"]: site_of(call["url"])
        for call in calls
        if call["url"] and site_of(call["url"]) in whole
        for member in (*call["committee"], *call["chairs"])
    }
    by_id = {person["id"]: person for person in people}
    sample = random.Random(0).sample(sorted(sites, key=lambda each: (sites[each], by_id[each]["name"], each)), SAMPLE)
    authors = doubled = doubled_on_site = 0
    for person, site in ((by_id[each], sites[each]) for each in sample):
        is_author = is_only_in_programmes(person, site, committees[site], score)
        others = [each for each in people if each is not person and score.same_person(person["name"], each["name"])]
        authors += is_author
        doubled += bool(others)
        doubled_on_site += any(site in map(site_of, each["sources"]) for each in others)
        if is_listed and not corpus.is_kept_aside(f"https://{site}/"):
            rows = (f"{each['name']} ({score.shown(each['affiliation'])})" for each in (person, *others))
            print("author?" * is_author, *(url for url in person["sources"] if site_of(url) == site), *rows, sep=" | ")
    print(
        f"a sample of {SAMPLE} of the {len(sites)} people on the committees of {len(set(sites.values()))} whole sites:"
    )
    print(f"{authors} only in a programme; {doubled} with a second row, {doubled_on_site} of them from the same site")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--list", action="store_true")
    args, part = parser.parse_args(), corpus.SHARED / "corpus"
    labels = corpus.labels(part / "learn.labels.jsonl")
    homes = [row["url"] for row in labels if row.get("top") == "cfp"]
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(folder)
        (workspace.folder / "seeds.txt").write_text("\n".join(homes), encoding="utf-8")
        workspace.run("crawl", "--archive", part / "learn.warc.gz", "--seeds", "seeds.txt")
        people, calls = workspace.rows("researcher"), workspace.rows("cfp")
        status = json.loads(workspace.run("status", "--json"))
    read = [each for each in status["hints"] if each["rule"] in RULES]
    right = sum(round(each["read"] * each["right"]) for each in read)
    print(f"{len(homes)} seeds; {len(people)} researchers, {sum(bool(each['url']) for each in people)} with a page")
    judged = sum(each["read"] for each in read)
    print(f"hints from committees and chairs: {judged} read, {right} right")
    report_sample([each for each in people if each["name"]], calls, labels, corpus.scorer(part), args.list)


if __name__ == "__main__":
    main()
