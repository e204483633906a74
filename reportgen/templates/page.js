// The page is complete without this. It adds the explorer, sorting, hints and downloads, and computes no metric.
"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

async function explore(explorer) {
  const { cells, dots } = JSON.parse(await unpack(explorer.dataset.stops));
  const slider = explorer.querySelector("input");
  const rings = Object.entries(dots).map(([name, places]) => {
    const plot = document.querySelector(`figure [data-chart="${name}"]`);
    return [places, plot.appendChild(make("span", { className: "cursor" }))];
  });
  function show(moved) {
    for (const cell of all("[data-show]", explorer)) cell.textContent = cells[cell.dataset.show][slider.value];
    slider.setAttribute("aria-valuetext", cells.threshold[slider.value]);
    for (const [places, ring] of rings) {
      const place = places[slider.value];
      ring.hidden = !place || !moved;
      if (place) Object.assign(ring.style, { left: `${place[0]}%`, bottom: `${place[1]}%` });
    }
  }
  slider.addEventListener("input", () => show(true));
  show(false);
  explorer.hidden = false;
}

// A bin stands where its lower edge does, so "< 30" comes before "30 to < 50" and "≥ 50".
function number(text) {
  if (text.startsWith("< ")) return -Infinity;
  return parseFloat(text.replace(/^≥ /, "").replaceAll(",", "").replace("−", "-"));
}

// Numbers come first either way. A name is compared part by part, since it may cross several columns.
function compare(first, second, sign) {
  const [own, others] = [first, second].map((text) => text.split(" × "));
  for (const [at, a] of own.entries()) {
    const b = others[at] ?? "";
    const order = isNaN(number(a)) - isNaN(number(b)) || sign * (number(a) - number(b));
    if (order || a !== b) return order || sign * a.localeCompare(b, undefined, { numeric: true });
  }
  return 0;
}

function sortable(table) {
  const headers = all("thead th", table);
  headers.forEach((header, column) => {
    const button = make("button", { type: "button" });
    button.append(...header.childNodes);
    header.append(button);
    button.addEventListener("click", () => {
      const sign = header.ariaSort === "ascending" ? -1 : 1;
      const rows = [...table.tBodies[0].rows].map((row) => [row.cells[column].firstChild?.textContent ?? "", row]);
      rows.sort(([a], [b]) => compare(a, b, sign));
      table.tBodies[0].append(...rows.map(([, row]) => row));
      for (const other of headers) other.removeAttribute("aria-sort");
      header.ariaSort = sign > 0 ? "ascending" : "descending";
    });
  });
}

// The style sheet adds these words to the table's caption.
function sayWhereItScrolls(frame) {
  const ways = [frame.scrollWidth > frame.clientWidth + 1 && "sideways", frame.scrollHeight > frame.clientHeight + 1 && "down"];
  const way = ways.filter(Boolean).join(" and ");
  frame.querySelector("caption").dataset.hint = way && `Scroll ${way} for more.`;
}

const embedded = (name) => unpack(document.getElementById(`reportgen-${name}`).textContent);

// The table of `Report.to_frame()`, by the recipe that `tabular.py` describes.
function toCsv(results, { columns, steps }) {
  const at = (path) => path.reduce((node, key) => node[key], results);
  const rows = steps.flatMap(([cells, path, ways]) => {
    if (!path) return [cells];
    const each = ways ? Object.entries(ways) : Object.keys(at(path)).map((key) => [key, [key]]);
    return each.map(([metric, way]) => {
      const own = at([...path, ...way]);
      return { ...cells, metric, ...(typeof own === "object" ? { value: own.difference, ...own } : { value: own }) };
    });
  });
  const lines = [columns, ...rows.map((row) => columns.map((name) => row[name]))];
  // An apostrophe keeps a spreadsheet from running text as a formula.
  const cell = (value) =>
    typeof value === "string" ? `"${value.replace(/^\s*[=+\-@]|^[\t\r]/, "'$&").replaceAll('"', '""')}"` : (value ?? "");
  return "\ufeff" + lines.map((line) => line.map(cell).join(",") + "\r\n").join("");
}

async function download(format) {
  let [text, type] = [await embedded("results"), "application/json"];
  if (format === "csv") [text, type] = [toCsv(JSON.parse(text), JSON.parse(await embedded("recipe"))), "text/csv"];
  const blob = new Blob([text], { type });
  make("a", { href: URL.createObjectURL(blob), download: `results.${format}` }).click();
}

function markCurrentSection() {
  const current = all("section").findLast((section) => section.getBoundingClientRect().top < 200);
  for (const link of all("nav a")) link.ariaCurrent = link.hash === `#${current?.id}` ? "true" : null;
}

all(".explorer").forEach(explore);
all("table.sortable").forEach(sortable);
const resized = new ResizeObserver((changes) => {
  requestAnimationFrame(() => changes.forEach(({ target }) => sayWhereItScrolls(target)));
});
for (const frame of all(".scroll")) resized.observe(frame);
for (const button of all("[data-download]")) button.addEventListener("click", () => download(button.dataset.download));
for (const downloads of all(".downloads")) downloads.hidden = false;
addEventListener("scroll", markCurrentSection, { passive: true });
markCurrentSection();
// In a notebook's frame a link to an anchor would load the notebook itself.
if (location.href === "about:srcdoc") {
  for (const link of all('a[href^="#"]')) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      document.querySelector(link.getAttribute("href")).scrollIntoView();
    });
  }
}
