// Shows the view that the address names.
"use strict";

// The pages that were written whole, but for their tables.
const WRITTEN = [...document.querySelectorAll("[data-page]")].map((page) => [page.dataset.page, () => writtenView(page)]);
const VIEWS = new Map([...WRITTEN, ...Object.entries({
  gene: viewOf(["gene"], geneView),
  term: viewOf(["term"], termView),
  why: viewOf(["gene", "term"], predictionView),
  search: (...parts) => searchView(parts.join("/")),
  predictions: predictionsView,
  terms: termsView,
  unannotated: study.isNewGenome ? genomeGenesView : unannotatedView,
  changes: changesView,
})]);
const view = document.getElementById("view");
const indexed = loadIndex();
let asked = 0;

const problemView = (title, text) =>
  [h("h1", {}, title), h("p", { class: "warning", role: "alert" }, text), h("p", {}, h("a", { href: "#/" }, "Go to the overview"))];

// An address that was cut in the middle of an escape still has its beginning to go by.
const decoded = (part) => new URLSearchParams(`part=${part.replace(/%.?$/, "").replace(/[+&]/g, encodeURIComponent)}`).get("part");

async function contentOf(path) {
  const [name = "", ...parts] = path.replace(/^#\/?/, "").split("/").map(decoded);
  if (!VIEWS.has(name)) return problemView("No such page", `This report has no page “${name}”. The address may have been cut short.`);
  try {
    await indexed;
    return await VIEWS.get(name)(...parts);
  } catch (error) {
    console.error(error);
    return problemView("This page could not be shown", error.message);
  }
}

async function route() {
  const [turn, path] = [++asked, currentPath()];
  const content = await contentOf(path);
  if (turn !== asked) return;
  keepPlace();
  refill(view, content);
  const heading = view.querySelector("h1");
  document.title = `${heading.dataset.title ?? heading.textContent} · genefunc`;
  for (const link of document.querySelectorAll("nav a")) {
    if (link.hash === (path || "#/")) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
  restorePlace();
  document.body.dataset.shown = path;
}

// Paper has no buttons, so it gets the rows and the details that they would bring.
function setPrinting(printing) {
  if (printing === isPrinting) return;
  isPrinting = printing;
  for (const one of view.querySelectorAll(".table")) one.dispatchEvent(new Event("redraw"));
  for (const details of view.querySelectorAll(printing ? "details:not([open])" : "details.printed")) {
    details.open = details.classList.toggle("printed", printing);
  }
}

refill(view, note("Loading…"));
addEventListener("hashchange", route);
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
matchMedia("print").addEventListener("change", (event) => setPrinting(event.matches));
route();
indexed.then(() => startSearchBox(document.getElementById("query"), document.getElementById("hits")), () => {});
