// The search box, the page of its results, and the lookup of the names in an address.
"use strict";

const SUGGESTIONS = 10;

function describeHit({ kind, item, synonym }) {
  const genes = study.isNewGenome ? item.assigned : item.known;
  const details = kind === "gene"
    ? [item.description, !synonym && item.synonyms.replaceAll("|", ", ")]
    : [words(item.aspect), counted(genes, "gene"), !item.modelled && "no predictions"];
  return [synonym && `listed as ${synonym}`, ...details].filter(Boolean).join(" · ");
}

// An address with the name as it was typed, so that the page can say how it was understood.
const hitAddress = ({ kind, item, as, synonym }) =>
  address(kind, item.id) + (as ? `?${new URLSearchParams({ as: synonym })}` : "");

function startSearchBox(input, list) {
  let active = -1;
  const activate = (place) => {
    active = place;
    [...list.children].forEach((option, i) => option.setAttribute("aria-selected", i === active));
    if (active < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", list.children[active].id);
  };
  const show = (hits) => {
    refill(list, hits.map((hit, i) =>
      h("a", { href: hitAddress(hit), id: `hit-${i}`, role: "option", tabindex: -1, onclick: () => setTimeout(leave) },
        badge(hit.kind), " ", h("b", {}, hit.item.name), " ",
        h("span", { class: "note" }, [hit.item.id !== hit.item.name && hit.item.id, describeHit(hit)].filter(Boolean).join(" · ")))));
    list.hidden = !hits.length;
    input.setAttribute("aria-expanded", !list.hidden);
    activate(-1);
  };
  const [suggest, close] = [() => show(search(input.value).slice(0, SUGGESTIONS)), () => show([])];
  // Leaving the box closes it, and puts away a phone's keyboard.
  const leave = () => document.getElementById("view").focus({ preventScroll: true });
  const submit = () => {
    const hits = named(input.value);
    location.hash = list.children[active]?.hash ?? (hits.length === 1 ? hitAddress(hits[0]) : address("search", input.value.trim()));
    leave();
  };
  input.addEventListener("input", suggest);
  input.addEventListener("blur", close);
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      if (list.hidden) suggest();
      activate(Math.max(-1, Math.min(active + step, list.children.length - 1)));
    } else if (event.key === "Enter" && input.value.trim()) submit();
    else if (event.key === "Escape" && !list.hidden) {
      event.preventDefault();
      close();
    }
  });
  // The box keeps the focus, and so stays open, until a suggestion has been clicked.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  addEventListener("hashchange", close);
  if (document.activeElement === input) suggest();
}

async function searchView(query = "", kind) {
  const what = kind ?? "gene or term";
  if (!query.trim()) return [h("h1", {}, `No ${what} was named`), lead("The address may have been cut short. Try the search box.")];
  const [exact, wanted] = [named(query, kind), spelling(query)];
  const isAsked = (term) => [term.id, term.name].some((name) => name.toLowerCase() === wanted);
  const unused = !exact.length && kind !== "gene" && (await load("unused")).terms.find(isAsked);
  const hits = search(unused?.name ?? query, kind);
  const absence = unused
    ? `${unused.id}, ${unused.name}, is in the ontology, but no gene here has it or is predicted to. `
    : `No ${what} here has that name or ID. `;
  return [
    h("h1", {}, exact.length > 1 ? `“${query}” has several meanings` : exact.length ? `Search for “${query}”` : `“${query}” is not in this study`),
    !exact.length && lead(absence, hits.length > 0 && "These come nearest."),
    table("search", hits, [
      { title: "Name", value: (hit) => hit.item.name, show: (name, hit) => h("a", { href: hitAddress(hit) }, name), main: true },
      textColumn("Kind", "kind", { show: (text) => badge(text), category: true }),
      { title: "ID", value: (hit) => hit.item.id },
      { title: "Details", value: describeHit },
    ], "Nothing is spelt like it."),
  ];
}

// A view of genes and terms, which an address may give by any of their names.
const viewOf = (kinds, view) => async (...names) => {
  const hits = kinds.map((kind, i) => {
    const item = study[`${kind}ById`].get(names[i]);
    return item ? [{ item }] : names[i] ? named(names[i], kind) : [];
  });
  const unclear = hits.findIndex((found) => found.length !== 1);
  if (unclear >= 0) return searchView(names[unclear], kinds[unclear]);
  const items = hits.map(([hit]) => hit.item);
  const typed = setting("as") ? named(setting("as")).filter((hit) => items.includes(hit.item)) : [];
  const remarks = [...typed, ...hits.flat()].filter((hit) => hit.as).map(({ kind, item, as, synonym }) =>
    warning(`No ${kind} of this study is called “${synonym}”. That is listed as ${as} of ${item.name}, which is shown here.`));
  const [heading, ...rest] = [await view(...items)].flat(Infinity);
  return [heading, remarks, rest];
};
