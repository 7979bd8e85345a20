// The pages come whole from the server. This adds countdowns, facets, live progress and one-click changes.
const MINUTE = 60_000, HOUR = 60 * MINUTE, DAY = 24 * HOUR;
const all = (selector) => document.querySelectorAll(selector);

function tell(message) {
  const notice = document.getElementById("notice");
  notice.textContent = message;
  notice.hidden = !message;
}

async function fetchPage(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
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

async function send(form) {
  const [method, address] = form.dataset.send.split(" ");
  const body = Object.fromEntries(new FormData(form));
  if ("values" in body) body.values = body.values.split(/\r?\n/);
  const response = await fetch(address, { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
  if (!response.ok) throw new Error((await response.json()).error);
  const place = form.closest("[id]").id, index = [...all(".pages > li")].indexOf(form.closest("li"));
  document.getElementById("main").replaceWith((await fetchPage(location.href)).getElementById("main"));
  // The keyboard goes on from where it was.
  (all(".pages > li")[index] ?? document.getElementById(place))?.querySelector("button, .menu > summary")?.focus();
  tell("");
  countDown();
}

async function follow() {
  try {
    if (!document.hidden) {
      const fresh = (await fetchPage(location.href)).querySelector("[data-live]"), shown = document.querySelector("[data-live]");
      if (!fresh.isEqualNode(shown) && !shown.contains(document.activeElement)) shown.replaceWith(fresh);
      tell("");
    }
  } catch {
    tell("The server does not answer; trying again.");
  }
  setTimeout(follow, 2000);
}

document.addEventListener("submit", (event) => {
  if (!event.target.dataset.send) return;
  event.preventDefault();
  send(event.target).catch((error) => tell(error.message));
});

document.addEventListener("click", (event) => {
  for (const menu of all(".menu[open]")) menu.open = menu.contains(event.target);
  if (event.target.id === "notice") tell("");
});

document.addEventListener("keydown", (event) => {
  const box = document.getElementById("q");
  if (event.key === "/" && box && !event.target.matches("input, textarea, select")) {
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

for (const panel of all("[data-load]")) {
  panel.open = matchMedia("(min-width: 901px)").matches;
  fetchPage(panel.dataset.load)
    .then((page) => panel.querySelector("div").replaceChildren(...page.body.children))
    .catch((error) => tell(error.message));
}
if (document.querySelector("[data-live]")) setTimeout(follow, 2000);
countDown();
setInterval(countDown, MINUTE / 4);
