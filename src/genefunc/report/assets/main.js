// Shows the view that the address names.
"use strict";

const VIEWS = new Map(Object.entries({
  gene: geneView,
  term: termView,
  why: predictionView,
  search: searchView,
  terms: termsView,
  unannotated: study.isNewGenome ? genomeGenesView : unannotatedView,
  changes: changesView,
}));
const [overview, view] = ["overview", "view"].map((id) => document.getElementById(id));
const homeTitle = document.title;
const indexed = loadIndex();

function found(items, kind, id) {
  if (!items.has(id)) throw new Error(`This study has no ${kind} ${id}.`);
  return items.get(id);
}

async function route() {
  const asked = location.hash;
  const [name, ...parts] = asked.split("/").slice(1);
  let content = null;
  try {
    await indexed;
    if (VIEWS.has(name)) content = await VIEWS.get(name)(...parts.map(decodeURIComponent));
    else if (!overview.dataset.filled) overview.dataset.filled = await fillOverview().then(() => true);
  } catch (error) {
    content = h("p", { class: "warning", role: "alert" }, error.message);
  }
  if (asked !== location.hash) return;
  overview.hidden = content !== null;
  view.replaceChildren(h("div", {}, content));
  document.title = view.querySelector("h1")?.textContent ?? homeTitle;
  for (const link of document.querySelectorAll("nav a")) {
    link.classList.toggle("active", link.hash === (asked || "#/"));
  }
  if (document.body.dataset.shown !== undefined) scrollTo(0, 0);
  document.body.dataset.shown = asked;
}

addEventListener("hashchange", route);
route();
indexed.then(() => startSearchBox(document.getElementById("query"), document.getElementById("hits")));
document.getElementById("copy").addEventListener("click", () => {
  const paragraph = document.getElementById("methods");
  getSelection().selectAllChildren(paragraph);
  navigator.clipboard?.writeText(paragraph.innerText);
});
