// Sends the forms that have data-send="METHOD ADDRESS" to the API. A change that reaches further than what the user
// typed is shown first, and each is followed by a notice with Undo. It builds on page.js.
const panel = document.getElementById("panel"), question = document.getElementById("question");
let busy = false;

async function call(method, address, body) {
  const response = await fetch(address, { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
  const answer = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

function item(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

// A row's inputs as one value: an object of its fields, or the text of its only input. Null if it is blank.
function valueOf(row, inputs) {
  const isBlank = [...row.querySelectorAll("[data-field]")].every((input) => !input.value.trim());
  if (isBlank || row.querySelector(".drop input")?.checked) return null;
  return inputs[0].dataset.field ? Object.fromEntries(inputs.map((input) => [input.dataset.field, input.value])) : inputs[0].value;
}

function editsOf(form) {
  return [...form.querySelectorAll(".row")].flatMap((row) => {
    const old = JSON.parse(row.dataset.old), inputs = [...row.querySelectorAll("[data-field]")];
    const changed = inputs.filter((input) => input.value !== input.dataset.was), dropped = row.querySelector(".drop input").checked;
    const value = changed.length ? valueOf(row, old === null ? inputs : changed) : null;
    return (old === null ? value !== null : dropped || changed.length) ? [{ old, new: value }] : [];
  });
}

function bodyOf(form, method) {
  if (method === "PATCH") return { edits: editsOf(form) };
  const row = form.querySelector(".row"), body = Object.fromEntries(new FormData(form));
  if (row) return { values: [valueOf(row, [...row.querySelectorAll("[data-field]")]) ?? ""] };
  return { ...body, ...JSON.parse(form.dataset.body ?? "{}") };
}

function isConfirmed(effect, words) {
  question.querySelector("h2").textContent = effect.summary;
  question.querySelector("ul").replaceChildren(...effect.changes.map((line) => item("li", line)));
  question.querySelector("[value=yes]").textContent = words;
  question.returnValue = "";
  question.showModal();
  question.querySelector("button").focus();
  return new Promise((resolve) => question.addEventListener("close", () => resolve(question.returnValue === "yes"), { once: true }));
}

// `undo` is a method and an address; `back` is the page to return to after it, if this is another.
function announce({ message, undo, back }) {
  tell(message);
  if (!undo) return;
  const form = item("form", "");
  Object.assign(form.dataset, { send: undo, ask: "never", ...(back && { back }) });
  form.append(item("button", "Undo"));
  document.getElementById("notice").append(form);
}

function leave(address, notice) {
  sessionStorage.setItem("notice", JSON.stringify(notice));
  location.assign(address);
}

// Shows the page as it is now. In a list with data-steady, no line moves from under the pointer.
async function redraw(form) {
  const fresh = (await fetchPage(location.href)).getElementById("main");
  const line = form?.closest("[data-page]"), steady = form?.closest("[data-steady]");
  const lineIn = (parent) => [...parent.querySelectorAll("[data-page]")].find((each) => each.dataset.page === line?.dataset.page);
  const place = form?.dataset.place ?? form?.closest("[id]")?.id, index = [...all("main .choice")].indexOf(form?.closest(".choice"));
  if (steady && lineIn(fresh)) {
    line.replaceWith(lineIn(fresh).cloneNode(true));
    fresh.querySelector("[data-steady]")?.replaceWith(steady);
  }
  for (const open of all("main details[id][open]")) fresh.querySelector(`#${open.id}`)?.setAttribute("open", "");
  document.getElementById("main").replaceWith(fresh);
  // The keyboard goes on from where it was.
  const next = (line && lineIn(fresh)) || all("main .choice")[index] || document.getElementById(place);
  next?.querySelector("button, summary.button")?.focus({ preventScroll: true });
  enliven();
}

async function send(form, button) {
  const [method, address] = form.dataset.send.split(" "), body = bodyOf(form, method), { ask } = form.dataset;
  if (body.edits?.length === 0) return panel.close();
  if (ask !== "never") {
    const effect = await call(method, `${address}${address.includes("?") ? "&" : "?"}dry_run=true`, body);
    const reachesFurther = effect.changes.length > (body.edits?.length ?? 1) || effect.rows.removed || effect.rows.merged;
    if ((ask === "always" || reachesFurther) && !(await isConfirmed(effect, button?.textContent ?? "Save"))) return;
  }
  const done = await call(method, address, body), isBrief = done.changes.length > 0 && done.changes.length < 4;
  const undo = done.correction ? `DELETE /api/corrections/${done.correction}` : form.dataset.undo;
  const notice = { message: [form.dataset.done, isBrief ? done.changes.join("\n") : done.summary].filter(Boolean).join(" "), undo };
  panel.close();
  if (form.dataset.back) return leave(form.dataset.back, notice);
  try {
    await redraw(form);
    announce(notice);
  } catch (error) {
    if (error.status !== 404) throw error;
    leave(document.querySelector("[data-parent]")?.href ?? "/", { ...notice, back: location.href });
  }
}

async function openPanel(address) {
  panel.replaceChildren(...(await fetchPage(address)).body.children);
  panel.dataset.address = address;
  if (!panel.open) panel.showModal();
  panel.querySelector("[autofocus]")?.focus();
}

async function complain(error) {
  if (error.status === 409) {
    await Promise.all([redraw(), panel.open && openPanel(panel.dataset.address)]);
    error.message += ". These are its values now.";
  }
  const message = error.message[0].toUpperCase() + error.message.slice(1), alert = panel.open && panel.querySelector("[role=alert]");
  if (alert) alert.textContent = message;
  else tell(message);
}

function oneAtATime(work) {
  if (busy) return;
  busy = true;
  work().catch(complain).finally(() => (busy = false));
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.dataset.send) oneAtATime(() => send(form, event.submitter));
  else if (form.dataset.panel) oneAtATime(() => openPanel(`${form.dataset.panel}?${new URLSearchParams(new FormData(form))}`));
  else return;
  event.preventDefault();
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.matches("[data-add]")) {
    const template = panel.querySelector("template");
    template.before(template.content.cloneNode(true));
    template.previousElementSibling.querySelector("[data-field]").focus();
  } else if (button && event.detail > 1) {
    event.preventDefault(); // the second half of a double click would land on whatever has taken the button's place
  } else if (button?.dataset.panel) {
    oneAtATime(() => openPanel(button.dataset.panel));
  } else if (button?.matches("[data-close]")) {
    panel.close();
  }
});

// Back may bring a page from the browser's memory, with the values that it had then.
addEventListener("pageshow", (event) => event.persisted && location.reload());
const carried = sessionStorage.getItem("notice");
sessionStorage.removeItem("notice");
if (carried) announce(JSON.parse(carried));
