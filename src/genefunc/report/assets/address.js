// The address holds the page and all that the reader has set on it, as `#/page/name?key=value`.
// So Back, a reload and a copied link all give the same view.
"use strict";

const address = (...parts) => `#/${parts.map(encodeURIComponent).join("/").replaceAll("%3A", ":")}`;
const currentPath = () => location.hash.split("?")[0];
const settings = () => new URLSearchParams(location.hash.split("?")[1]);
const setting = (key) => settings().get(key);

// A value of null takes the key out of the address.
function remember(key, value) {
  const all = settings();
  if (all.get(key) === value) return;
  if (value === null) all.delete(key);
  else all.set(key, value);
  const query = all.toString();
  history.replaceState(history.state, "", (currentPath() || "#/") + (query && `?${query}`));
}

// A menu that starts at `start`, unless the address has another of its options.
function chooser(key, label, options, start, onChoice, wordsFor = words) {
  const chosen = options.includes(setting(key)) ? setting(key) : start;
  const onchange = () => {
    remember(key, select.value === start ? null : select.value);
    onChoice(select.value);
  };
  const select = h("select", { onchange, "aria-label": label },
    options.map((value) => h("option", { value, selected: value === chosen }, wordsFor(value))));
  return { control: h("label", {}, `${label} `, select), value: () => select.value };
}

function keepOpenState(details, key) {
  const atFirst = details.open;
  if (setting(key)) details.open = setting(key) === "open";
  details.addEventListener("toggle", () => {
    if (!details.isConnected || details.classList.contains("printed")) return;
    remember(key, details.open === atFirst ? null : details.open ? "open" : "shut");
  });
  return details;
}

const disclosure = (key, summary, content, open = false) =>
  keepOpenState(h("details", { open: open && "" }, h("summary", {}, summary), content), key);

// The browser would restore the scroll position before a page's data have arrived, so each entry
// of the history gets a name, under which its position is kept.
history.scrollRestoration = "manual";
let shownEntry = null;

function keepPlace() {
  try {
    if (shownEntry) sessionStorage.setItem(shownEntry, scrollY);
  } catch {
    // A browser that forbids storage opens every page at its top.
  }
}

function restorePlace() {
  if (!history.state) history.replaceState(`place ${Math.random()}`, "");
  shownEntry = history.state;
  try {
    scrollTo(0, Number(sessionStorage.getItem(shownEntry)));
  } catch {
    scrollTo(0, 0);
  }
}

addEventListener("pagehide", keepPlace);
