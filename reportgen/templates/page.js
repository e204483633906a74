// The page is complete without this. It adds the explorer, sorting and downloads, and computes no metric.
"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

function explore(explorer) {
  const { cells, dots } = JSON.parse(explorer.dataset.stops);
  const slider = explorer.querySelector("input");
  const cursors = Object.keys(dots).reverse().flatMap((name) => {
    const plot = document.querySelector(`figure [data-chart="${name}"]`);
    const copy = make("div", { className: "plot" });
    copy.append(plot.querySelector("img").cloneNode());
    explorer.querySelector(".figures").append(copy);
    return [copy, plot].map((host) => ({
      places: dots[name],
      nearby: host === copy,
      ring: host.appendChild(make("span", { className: "cursor" })),
    }));
  });
  function show(moved) {
    for (const cell of all("[data-show]", explorer)) cell.textContent = cells[cell.dataset.show][slider.value];
    slider.setAttribute("aria-valuetext", cells.threshold[slider.value]);
    for (const { places, nearby, ring } of cursors) {
      const place = places[slider.value];
      ring.hidden = !place || !(nearby || moved);
      if (place) Object.assign(ring.style, { left: `${place[0]}%`, bottom: `${place[1]}%` });
    }
  }
  slider.addEventListener("input", () => show(true));
  show(false);
  explorer.hidden = false;
}

function sortable(table) {
  const headers = all("thead th", table);
  const number = (text) => parseFloat(text.replaceAll(",", "").replace("−", "-"));
  headers.forEach((header, column) => {
    const button = make("button", { type: "button" });
    button.append(...header.childNodes);
    header.append(button);
    button.addEventListener("click", () => {
      const sign = header.ariaSort === "ascending" ? -1 : 1;
      const words = column === 0 || header.classList.contains("text");
      const rows = [...table.tBodies[0].rows].map((row) => [row.cells[column].textContent, row]);
      rows.sort(([a], [b]) => {
        if (words) return sign * a.localeCompare(b, undefined, { numeric: true });
        return isNaN(number(a)) - isNaN(number(b)) || sign * (number(a) - number(b)) || 0;
      });
      table.tBodies[0].append(...rows.map(([, row]) => row));
      for (const other of headers) other.removeAttribute("aria-sort");
      header.ariaSort = sign > 0 ? "ascending" : "descending";
    });
  });
}

function embeddedJson() {
  const bytes = Uint8Array.from(atob(document.getElementById("reportgen-results").textContent), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

// One line for each estimate, under the keys that lead to it.
function toCsv(results) {
  const lines = [["model", "where", "metric", "value", "low", "high", "method", "reason"]];
  function walk(node, model, path) {
    for (const [key, item] of Object.entries(node)) {
      if (item === null || typeof item !== "object") continue;
      if (["metrics", "cross_fitted"].includes(path.at(-1)) && "value" in item) {
        lines.push([model, path.join(" / "), key, item.value, item.low, item.high, item.method, item.reason]);
      } else {
        walk(item, model, [...path, path.at(-1) === "thresholds" ? item.threshold : key]);
      }
    }
  }
  for (const model of results.models) walk(model, model.name, []);
  // An apostrophe keeps a spreadsheet from running text as a formula.
  const cell = (value) =>
    typeof value === "string" ? `"${value.replace(/^\s*[=+\-@]|^[\t\r]/, "'$&").replaceAll('"', '""')}"` : (value ?? "");
  return "\ufeff" + lines.map((line) => line.map(cell).join(",") + "\r\n").join("");
}

async function download(format) {
  const json = await embeddedJson();
  const blob = format === "csv" ? new Blob([toCsv(JSON.parse(json))], { type: "text/csv" }) : new Blob([json], { type: "application/json" });
  make("a", { href: URL.createObjectURL(blob), download: `results.${format}` }).click();
}

function markCurrentSection() {
  const current = all("section").findLast((section) => section.getBoundingClientRect().top < 200);
  for (const link of all("nav a")) link.ariaCurrent = link.hash === `#${current?.id}` ? "true" : null;
}

all(".explorer").forEach(explore);
all("table.sortable").forEach(sortable);
for (const button of all("[data-download]")) button.addEventListener("click", () => download(button.dataset.download));
document.querySelector(".downloads").hidden = false;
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
