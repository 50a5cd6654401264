// Sorts, filters and searches the table of the call list's first customers.

import { bringToLife, element, grouped } from "./page.js";

/**
 * By row of the segments' table, its words, or null if it cannot filter.
 * @typedef {{segments: (string | null)[]}} Filters
 */

const FIRST_ROWS = 10;
const MORE_ROWS = 50;

/**
 * @param {[string, string][]} choices The text and the value of each.
 */
function chooser(choices) {
  return element(
    "select",
    {},
    new Option("Any", ""),
    ...choices.map(([text, value]) => new Option(text, value)),
  );
}

/**
 * Makes a cell's text a button.
 * @param {Element} cell
 * @param {() => void} pressed
 */
function makeButton(cell, pressed) {
  const button = element("button", { className: "plain" }, ...cell.childNodes);
  button.addEventListener("click", pressed);
  cell.append(button);
}

/**
 * @param {HTMLTableElement} table
 * @param {HTMLTableRowElement[]} rows
 * @param {() => void} sorted
 */
function makeSortable(table, rows, sorted) {
  const headings = [...table.rows[0].cells];
  const { compare } = new Intl.Collator("en", { numeric: true });
  for (const [i, heading] of headings.entries()) {
    makeButton(heading, () => {
      const order = heading.getAttribute("aria-sort");
      const rising = order ? order === "descending" : i < 2;
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", rising ? "ascending" : "descending");
      rows.sort((first, second) => {
        const [a, b] = [first, second].map((row) => row.cells[i].dataset.key ?? "");
        return (
          (rising ? 1 : -1) *
          (heading.classList.contains("number") ? Number(a) - Number(b) : compare(a, b))
        );
      });
      table.tBodies[0].append(...rows);
      sorted();
    });
  }
  headings[0].setAttribute("aria-sort", "ascending");
}

/**
 * @param {HTMLElement} part
 * @param {Filters} filters
 */
function startCustomers(part, { segments }) {
  const table = part.getElementsByTagName("table")[0];
  const rows = [...table.tBodies[0].rows];
  const search = element("input", { type: "search" });
  const segment = chooser(
    segments.flatMap((text, i) => (text === null ? [] : [[text, String(i)]])),
  );
  const columns = new Set(rows.flatMap((row) => row.dataset.reason || []));
  const reason = chooser([...columns].sort().map((column) => [column, column]));
  const count = element("output", { className: "how" });
  const more = element("button", { className: "action" }, "Show more");
  let visible = FIRST_ROWS;

  const show = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    let matches = 0;
    for (const row of rows) {
      const text = row.cells[1].textContent?.toLowerCase() ?? "";
      const matched =
        words.every((word) => text.includes(word)) &&
        (segment.value === "" ||
          ((Number(row.dataset.segments) >> Number(segment.value)) & 1) === 1) &&
        (reason.value === "" || row.dataset.reason === reason.value);
      row.hidden = !matched || ++matches > visible;
    }
    const all = grouped(rows.length);
    count.textContent = `Showing ${grouped(Math.min(visible, matches))} of ${matches === rows.length ? all : `the ${grouped(matches)} that match, out of ${all}`}.`;
    more.hidden = matches <= visible;
  };

  part.addEventListener("input", show);
  more.addEventListener("click", () => {
    visible += MORE_ROWS;
    show();
  });
  makeSortable(table, rows, show);
  for (const [i, cell] of [...document.querySelectorAll("#segments td:first-child")].entries()) {
    if (segments[i] === null) continue;
    makeButton(cell, () => {
      segment.value = String(i);
      search.value = reason.value = "";
      show();
      part.scrollIntoView();
      segment.focus();
    });
  }
  const tools = element("div", { className: "tools" }, element("label", {}, "Search", search));
  if (segment.length > 1) tools.append(element("label", {}, "Segment", segment));
  if (reason.length > 1) tools.append(element("label", {}, "First reason", reason));
  table.before(tools, count);
  table.after(more);
  show();
}

bringToLife("customers", startCustomers);
