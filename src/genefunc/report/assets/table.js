// A table that sorts, filters, prints and downloads, and keeps its state in the address.
//
// A column has a `title` and a `value(row)`, by which it is sorted, filtered and downloaded.
// It may have:
//   show(value, row)  the cell's content; or label(value), if that is plain text
//   help              what it means, for the key below the table
//   meaning           the same in a few words, which a download repeats on each row
//   numeric           it is filtered by a range, and sorted from the highest unless it is `rising`
//   category          it is filtered by a menu; parts(value) splits a cell of several categories
//   choice            it is replaced by a menu, which starts at this value
//   doubtful(row)     marks a value that rests on too little, and is sorted last
//   hidden            it is only downloaded; the text filter finds an `id` when it is typed whole,
//                     and any part of what another column shows `below` its own value
//   main              it heads the row on a narrow screen
"use strict";

const ROWS = { atFirst: 20, more: 200, printed: 500, needingFilters: 8 };
let isPrinting = false;

// `name` tells the tables of a page apart. `switches` are tick boxes, as `switchFilter` takes them;
// one may `group(rows)` those that remain. A `brief` table has no controls.
function table(name, rows, columns, empty = "None.", { switches = [], brief = false } = {}) {
  if (!rows.length) return note(empty);
  columns = columns.filter(Boolean);
  switches = switches.filter(Boolean);
  const isFilled = (column) => column.show || rows.some((row) => (column.value(row) ?? "") !== "");
  const shown = columns.filter((column) => !column.hidden && !column.choice && isFilled(column));
  const keyOf = (column) => `${name}.${slug(column.title)}`;
  const isFiltered = !brief && rows.length >= ROWS.needingFilters;
  const hasRanges = isFiltered && !columns.some((column) => column.choice);

  const text = isFiltered && textFilter(`${name}.text`, rows, columns, update);
  const menus = columns.filter((column) => column.choice || (isFiltered && column.category))
    .map((column) => menuFilter(keyOf(column), rows, column, update)).filter(Boolean);
  const boxes = switches.map((one) => ({ ...switchFilter(`${name}.${one.key}`, one, update), group: one.group }));
  const ranges = shown.filter((column) => hasRanges && column.numeric).map((column) => rangeFilter(keyOf(column), column, update));
  const filters = [text, ...menus, ...boxes, ...ranges].filter(Boolean);

  const heads = shown.map((column) => h("th", { scope: "col", class: column.numeric && "number" },
    brief ? column.title : h("button", { onclick: () => sortBy(column) }, column.title)));
  const [body, status, applied] = [h("tbody"), h("span", { role: "status" }), h("span", { class: "applied" })];
  const more = h("button", { class: "more", onclick: showMore }, "Show more");
  const reset = h("button", { onclick: forget }, "Reset");
  const ownKeys = () => [...settings().keys()].filter((key) => key.startsWith(`${name}.`));
  let kept, visible;

  function forget() {
    ownKeys().forEach((key) => remember(key, null));
    route();
  }

  function sorting() {
    const [, minus, key] = /^(-?)(.*)$/s.exec(setting(`${name}.sort`) ?? "");
    return { column: shown.find((column) => slug(column.title) === key), direction: minus ? -1 : 1 };
  }

  function sortBy(column) {
    const now = sorting();
    const direction = now.column === column ? -now.direction : column.numeric && !column.rising ? -1 : 1;
    remember(`${name}.sort`, (direction < 0 ? "-" : "") + slug(column.title));
    update();
  }

  function update() {
    const active = filters.map((filter) => filter.active()).filter(Boolean);
    const { column, direction } = sorting();
    kept = rows.filter((row) => active.every(({ keeps }) => keeps(row)));
    if (column) kept = sorted(kept, column, direction);
    visible = boxes.filter((box) => box.group && box.active()).reduce((rest, box) => box.group(rest), kept);
    heads.forEach((head, i) => {
      if (shown[i] === column) head.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
      else head.removeAttribute("aria-sort");
    });
    refill(applied, active.map((filter) => ` · ${filter.words}`));
    reset.hidden = !ownKeys().length;
    draw();
  }

  const limit = () => Math.max(Number(setting(`${name}.rows`)) || 0, ROWS.atFirst);

  function showMore() {
    remember(`${name}.rows`, String(limit() + ROWS.more));
    draw();
  }

  function draw() {
    const page = visible.slice(0, Math.max(limit(), isPrinting ? ROWS.printed : 0));
    refill(body, page.map((row) => h("tr", {}, shown.map((column) => cell(column, row)))));
    more.hidden = page.length === visible.length;
    status.textContent = `${more.hidden ? "" : `${count(page.length)} of `}${counted(visible.length, "row")}`;
  }

  update();
  const controls = (some) => some.map((filter) => filter.control);
  const choices = controls([...menus, ...boxes]);
  // On a phone the controls would push the first row out of sight.
  const isTucked = ranges.length > 0 && matchMedia("(max-width: 520px)").matches;
  return h("div", { class: brief ? "table brief" : "table", "data-name": name, onredraw: draw },
    !brief && [
      h("div", { class: "tools" }, text && text.control, !isTucked && choices),
      ranges.length > 0 && h("div", { class: "ranges" },
        disclosure(`${name}.ranges`, isTucked ? "More filters" : "Filter by numbers",
          [isTucked && h("div", { class: "tools" }, choices), controls(ranges)])),
      h("div", { class: "state" }, h("span", {}, status, applied),
        h("span", { class: "saves" }, reset, h("button", { onclick: () => downloadTsv(name, kept, columns) }, "Download TSV"))),
    ],
    h("div", { class: "scroll" }, h("table", {}, h("thead", {}, h("tr", {}, heads)), body)),
    more,
    columnKey(name, shown));
}

// Missing values go last, and doubtful ones before them, in either direction.
function sorted(rows, column, direction) {
  const keyed = rows.map((row) => {
    const value = column.value(row);
    return { row, value, tier: isMissing(value) || value === "" ? 2 : column.doubtful?.(row) ? 1 : 0 };
  });
  const compare = column.numeric ? (a, b) => a - b : collator.compare;
  keyed.sort((a, b) => a.tier - b.tier || (a.tier === 2 ? 0 : direction * compare(a.value, b.value)));
  return keyed.map(({ row }) => row);
}

function cell(column, row) {
  const value = column.value(row);
  const content = isMissing(value) ? "" : (column.show ?? column.label ?? String)(value, row);
  const kinds = [column.numeric && "number", column.main && "main", column.doubtful?.(row) && "doubtful"];
  return h("td", { class: kinds.filter(Boolean).join(" ") || null, "data-label": column.title }, content);
}

function columnKey(name, columns) {
  const helped = columns.filter((column, i) => column.help && column.help !== columns[i - 1]?.help);
  return helped.length > 0 && disclosure(`${name}.key`, "What the columns mean",
    h("dl", {}, helped.map(({ title, help }) => [h("dt", {}, title), h("dd", {}, help)])));
}
