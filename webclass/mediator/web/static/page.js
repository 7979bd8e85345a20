// The pages come whole from the server. This adds countdowns, facets and live progress.
const MINUTE = 60_000, HOUR = 60 * MINUTE, DAY = 24 * HOUR;
const all = (selector) => document.querySelectorAll(selector);

function tell(message) {
  const notice = document.getElementById("notice");
  notice.textContent = message;
  notice.hidden = !message;
}

async function fetchPage(address) {
  const response = await fetch(address);
  if (!response.ok) throw Object.assign(new Error(`The server answered ${response.status}.`), { status: response.status });
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

// The server has worked out each instant. Hours are counted only to one whose zone is known; others have data-day.
function countDown() {
  const now = Math.floor(Date.now() / MINUTE) * MINUTE, today = new Date().setHours(0, 0, 0, 0);
  for (const element of all("[data-closes]")) {
    const { closes, day } = element.dataset, left = new Date(closes) - now;
    const days = Math.floor(left / DAY), hours = Math.floor((left % DAY) / HOUR), minutes = (left % HOUR) / MINUTE;
    const dates = Math.round((new Date(`${day}T00:00`) - today) / DAY);
    const inDays = dates < 0 ? "today somewhere" : ["today", "tomorrow"][dates] ?? `in ${dates} days`;
    element.textContent = left < 0 ? "passed" : day ? inDays : days ? `${days} d ${hours} h` : `${hours} h ${minutes} min`;
    element.className = `countdown ${left < 0 ? "past" : days <= 7 ? "urgent" : days <= 30 ? "soon" : ""}`;
  }
  for (const element of all(".local:empty")) {
    const parts = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };
    element.textContent = `(${new Date(element.dataset.instant).toLocaleString("en-GB", parts)} your time)`;
  }
}

async function follow() {
  try {
    if (!document.hidden) {
      const fresh = (await fetchPage(location.href)).querySelector("[data-live]"), shown = document.querySelector("[data-live]");
      if (!fresh.isEqualNode(shown)) {
        const focused = [...shown.querySelectorAll("a")].indexOf(document.activeElement);
        shown.replaceWith(fresh);
        fresh.querySelectorAll("a")[focused]?.focus({ preventScroll: true });
      }
      tell("");
    }
  } catch {
    tell("The server does not answer; trying again.");
  }
  setTimeout(follow, 2000);
}

document.addEventListener("click", (event) => {
  for (const menu of all(".menu[open]")) menu.open = menu.contains(event.target);
  if (event.target.id === "notice") tell("");
});

document.addEventListener("keydown", (event) => {
  const box = document.getElementById("q");
  if (event.key === "/" && box && !event.target.closest("dialog") && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    box.focus();
    box.select();
  } else if (event.key === "Escape") {
    tell("");
    for (const menu of all(".menu[open]")) {
      menu.open = false;
      menu.querySelector("summary").focus();
    }
  }
});

// Facets fold away in a narrow window. A wide one has no button that would open them again.
const wide = matchMedia("(min-width: 901px)");

function fitWindow() {
  for (const panel of all("[data-load]")) panel.open = wide.matches;
  const tab = document.querySelector(".top nav:not(.tools) [aria-current]"), bar = tab?.parentElement;
  if (tab) bar.scrollLeft += tab.getBoundingClientRect().left - bar.getBoundingClientRect().left - (bar.clientWidth - tab.clientWidth) / 2;
}

function enliven() {
  for (const panel of all("[data-load]")) {
    fetchPage(panel.dataset.load)
      .then((page) => panel.querySelector("div").replaceChildren(...page.body.children))
      .catch((error) => tell(error.message));
  }
  fitWindow();
  countDown();
}

wide.addEventListener("change", fitWindow);
if (document.querySelector("[data-live]")) setTimeout(follow, 2000);
enliven();
setInterval(countDown, MINUTE / 4);
