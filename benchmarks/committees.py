"""What a crawl of the learn archive finds when it starts from the calls' home pages alone."""

import json
import tempfile

import corpus
from commands import Workspace

RULES = ("cfp.committee", "cfp.chairs")


def main():
    part = corpus.SHARED / "corpus"
    homes = [row["url"] for row in corpus.labels(part / "learn.labels.jsonl") if row.get("top") == "cfp"]
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(folder)
        (workspace.folder / "seeds.txt").write_text("\n".join(homes), encoding="utf-8")
        workspace.run("crawl", "--archive", part / "learn.warc.gz", "--seeds", "seeds.txt")
        people, status = workspace.rows("researcher"), json.loads(workspace.run("status", "--json"))
    read = [each for each in status["hints"] if each["rule"] in RULES]
    right = sum(round(each["read"] * each["right"]) for each in read)
    print(f"{len(homes)} seeds; {len(people)} researchers, {sum(bool(each['url']) for each in people)} with a page")
    judged = sum(each["read"] for each in read)
    print(f"hints from committees and chairs: {judged} read, {right} right")


if __name__ == "__main__":
    main()
