// A static page is read long after it is written, so it hides the steps that page.js has counted down to their end.
function refresh() {
  countDown();
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const words = fold(document.getElementById("q").value).split(/\s+/);
  for (const row of all("tbody tr")) {
    const text = fold(row.textContent);
    row.hidden = !words.every((word) => text.includes(word));
  }
  for (const step of all(".steps > li")) {
    step.hidden = document.getElementById(step.querySelector("a").hash.slice(1)).hidden || step.querySelector(".past");
  }
  for (const section of all("section")) section.hidden = !section.querySelector(":is(li, tbody tr):not([hidden])");
}

document.querySelector(".search").hidden = false;
document.addEventListener("input", refresh);
refresh();
setInterval(refresh, MINUTE);
