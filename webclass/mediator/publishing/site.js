// A static page is read long after it is written, so it hides the steps that page.js has counted down to their end.
function refresh() {
  countDown();
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const words = fold(document.getElementById("q").value).split(/\s+/);
  const textOf = (item) => fold(`${item.closest("section").querySelector("h2").textContent} ${item.textContent}`);
  const hasWords = (...items) => words.every((word) => items.some((item) => textOf(item).includes(word)));
  for (const row of all("tbody tr")) row.hidden = !hasWords(row);
  // A step and its row say different things of one entry, so the words may be in either.
  for (const step of all(".steps > li")) {
    const row = document.getElementById(step.querySelector("a").hash.slice(1));
    step.hidden = !hasWords(step, row) || Boolean(step.querySelector(".past"));
    row.hidden &&= step.hidden;
  }
  for (const section of all("section")) section.hidden = !section.querySelector(":is(li, tbody tr):not([hidden])");
  document.getElementById("unmatched").hidden = !words.join("") || all("section:not([hidden])").length > 0;
}

document.querySelector(".search").hidden = false;
document.addEventListener("input", refresh);
refresh();
setInterval(refresh, MINUTE);
