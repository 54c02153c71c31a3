/** Live refresh and keyboard shortcuts. Every page works without it. */
export const SCRIPT = `
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const live = byId("live");
const DELAYS = { live: 2000, soon: 500, down: 2000 };
const NOTICE_MS = 8000;

// A reload must not repeat the notice of an action.
const address = new URL(location.href);
const noticeUntil = address.searchParams.has("done") ? Date.now() + NOTICE_MS : 0;
for (const name of ["done", "n"]) address.searchParams.delete(name);
if (noticeUntil) history.replaceState(null, "", location.pathname + address.search);

const keyOf = (node) => node.nodeName + " " + (node.getAttribute?.("data-key") ?? "");
const keysIn = (node) => [...node.childNodes].map(keyOf).join();

/** Changes only what differs, so that focus, scroll, typed text and open details stay. */
function morph(node, next) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.nodeValue !== next.nodeValue) node.nodeValue = next.nodeValue;
    return;
  }
  if (node.dataset.key === "notices" && Date.now() < noticeUntil && node.firstChild?.dataset.key === "notice") {
    next.prepend(node.firstChild.cloneNode(true));
  }
  if (node.matches(".picks:has(td :checked)")) return;
  // Rows must not move under a pointer that is about to click.
  if (node.matches("tbody:has(.button:hover, input:hover)") && keysIn(node) !== keysIn(next)) return;
  for (const name of new Set([...node.getAttributeNames(), ...next.getAttributeNames()])) {
    const value = next.getAttribute(name);
    if (name === "open" || value === node.getAttribute(name)) continue;
    if (value === null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  const spare = new Map();
  for (const child of node.childNodes) (spare.get(keyOf(child)) ?? spare.set(keyOf(child), []).get(keyOf(child))).push(child);
  const pairs = [...next.childNodes].map((child) => [spare.get(keyOf(child))?.shift(), child]);
  for (const child of [...spare.values()].flat()) child.remove();
  for (const [index, [old, child]] of pairs.entries()) {
    if (old) morph(old, child);
    if (node.childNodes[index] !== (old ?? child)) node.insertBefore(old ?? child, node.childNodes[index] ?? null);
  }
}

let isPaused = false;
try {
  isPaused = sessionStorage.getItem("jobwright-paused") === "true";
} catch {}
let trouble = document.body.dataset.refresh === "down";
const hasSelection = () => !getSelection().isCollapsed;

function showState() {
  const isHeld = hasSelection() || document.querySelector("td :checked");
  live.textContent = isPaused ? "Paused" : trouble ? "Offline" : isHeld ? "Held" : "Live";
  live.className = { Live: "good", Offline: "bad" }[live.textContent] ?? "plain";
  live.hidden = !document.body.dataset.refresh;
}

async function refresh() {
  const slow = setTimeout(() => {
    trouble = true;
    showState();
  }, 4000);
  try {
    const options = { redirect: "manual", signal: AbortSignal.timeout(60000) };
    const response = await fetch(location.origin + location.pathname + location.search, options);
    const next = new DOMParser().parseFromString(await response.text(), "text/html");
    // What was asked for in an outage can be a redirect, or a page that is not refreshed.
    const isStill = response.type === "opaqueredirect" || (next.getElementById("menu") && !next.body.dataset.refresh);
    if (isStill && document.body.dataset.refresh === "down") return location.reload();
    // Anything else is a proxy's error, or a login page.
    const mode = next.getElementById("menu") && next.body.dataset.refresh;
    trouble = !mode || mode === "down";
    if (!mode || isPaused || hasSelection()) return;
    const focused = document.activeElement;
    for (const id of ["menu", "main"]) morph(byId(id), next.getElementById(id));
    if (focused !== document.activeElement) (focused.isConnected ? focused : byId("main")).focus({ preventScroll: true });
    document.title = next.title;
    document.body.dataset.refresh = mode;
  } catch {
    trouble = true;
  } finally {
    clearTimeout(slow);
  }
}

function schedule() {
  showState();
  const delay = DELAYS[document.body.dataset.refresh];
  if (!delay) return;
  setTimeout(async () => {
    if (!isPaused && !document.hidden && !hasSelection()) await refresh();
    schedule();
  }, delay);
}

live.addEventListener("click", () => {
  isPaused = !isPaused;
  showState();
  try {
    sessionStorage.setItem("jobwright-paused", isPaused);
  } catch {}
});

document.addEventListener("change", ({ target }) => {
  const boxes = all("td.pick input");
  if (target.id === "pick-all") for (const box of boxes) box.checked = target.checked;
  else if (boxes.length > 0) byId("pick-all").checked = boxes.every((box) => box.checked);
  showState();
});

function moveBy(step) {
  const rows = all("tbody tr").filter((row) => row.querySelector(".main a"));
  const index = rows.indexOf(document.activeElement.closest("tr"));
  rows[index < 0 ? 0 : index + step]?.querySelector(".main a").focus();
}

const SHORTCUTS = new Map([
  ["/", () => byId("find").focus()],
  ["j", () => moveBy(1)],
  ["k", () => moveBy(-1)],
  ["x", () => document.activeElement.closest("tr")?.querySelector(".pick input")?.click()],
  ["p", () => live.click()],
  ["?", () => byId("keys").toggleAttribute("open")],
]);
let goUntil = 0;

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("input:not([type=checkbox])")) {
    if (key === "Escape") target.blur();
    return;
  }
  const destination = Date.now() < goUntil && all("[data-go]").find((link) => link.dataset.go === key);
  goUntil = key === "g" ? Date.now() + 2000 : 0;
  if (!destination && !SHORTCUTS.has(key)) return;
  event.preventDefault();
  if (destination) destination.click();
  else SHORTCUTS.get(key)();
});

byId("keys").hidden = false;
document.documentElement.classList.add("scripted");
schedule();
`;
