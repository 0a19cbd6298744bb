// Finding genes and terms: whole names first, then synonyms, beginnings, and words anywhere.
"use strict";

const SUGGESTIONS = 10;
let searchable;

function search(query) {
  const entry = (kind, item, synonyms) => {
    const names = [item.id, item.name].map((name) => name.toLowerCase());
    const others = synonyms.toLowerCase().split("|");
    return { kind, item, names, others, text: [...names, ...others].join("\n") };
  };
  searchable ??= [
    ...study.genes.map((gene) => entry("gene", gene, gene.synonyms)),
    ...study.terms.map((term) => entry("term", term, term.former_ids)),
  ];
  const whole = query.trim().toLowerCase();
  if (!whole) return [];
  const parts = whole.split(/\s+/);
  const closeness = ({ names, others }) =>
    [names.includes(whole), others.includes(whole), names.some((name) => name.startsWith(whole)), true].indexOf(true);
  return searchable
    .filter(({ text }) => parts.every((part) => text.includes(part)))
    .map((found) => ({ ...found, closeness: closeness(found) }))
    .sort((a, b) => a.closeness - b.closeness || a.item.name.length - b.item.name.length);
}

const describeHit = ({ kind, item }) =>
  kind === "gene"
    ? item.synonyms.replaceAll("|", ", ")
    : `${words(item.aspect)}, ${counted(study.isNewGenome ? item.assigned : item.known, "gene")}${item.modelled ? "" : ", not modelled"}`;

function startSearchBox(input, list) {
  let active = -1;
  const suggest = () => {
    active = -1;
    list.replaceChildren(...search(input.value).slice(0, SUGGESTIONS).map((hit) =>
      h("a", { href: address(hit.kind, hit.item.id), onclick: () => list.replaceChildren() },
        badge(hit.kind), " ", h("b", {}, hit.item.name), " ",
        h("span", { class: "note" }, `${hit.item.id} ${describeHit(hit)}`))));
  };
  const submit = () => {
    const [first, second] = search(input.value);
    const sure = first && (!second || (first.closeness < 2 && first.closeness < second.closeness));
    const fallback = sure ? address(first.kind, first.item.id) : address("search", input.value);
    location.hash = list.children[active]?.hash ?? fallback;
    list.replaceChildren();
  };
  input.addEventListener("input", suggest);
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      active = Math.max(-1, Math.min(active + step, list.children.length - 1));
      [...list.children].forEach((item, i) => item.classList.toggle("active", i === active));
    }
    if (event.key === "Enter" && input.value.trim()) submit();
    if (event.key === "Escape") list.replaceChildren();
  });
  addEventListener("click", (event) => event.target.closest(".search") || list.replaceChildren());
  suggest();
}

function searchView(query) {
  const link = (_, { kind, item }) => (kind === "gene" ? geneLink : termLink)(item);
  return [
    h("h1", {}, `Search for “${query}”`),
    table("search", search(query), [
      textColumn("Kind", "kind", { show: (kind) => badge(kind) }),
      { title: "Name", value: (hit) => hit.item.name, show: link },
      { title: "ID", value: (hit) => hit.item.id },
      { title: "Details", value: describeHit },
    ], "No gene or term of this study matches. Terms that no gene has or may have are left out."),
  ];
}
