// Uses a report in a frame as a reader would, and writes what it saw as JSON for browser_test.cc.

/** Picks levels in one, two and three boxes, and reads every box each time. */
function askWhatIf(page) {
  const boxes = [...page.querySelectorAll(".beliefs")];
  const name = (box) => box.querySelector("legend").textContent;
  const levels = (box) => [...box.querySelectorAll(".level:enabled")];
  const given = [];
  const seen = [];
  for (const box of [null, ...new Set([boxes[1], boxes.at(-1), boxes[0]])]) {
    if (box) {
      const level = levels(box).at(-1);
      level.click();
      given.push(`${name(box)}=${level.firstChild.textContent}`);
    }
    const shares = boxes.map((one) => [name(one), levels(one).map((level) => Number(level.value))]);
    seen.push({ given: [...given], shares: Object.fromEntries(shares) });
  }
  page.querySelector("#what-if .action").click();
  return { seen, pressedAfterClear: page.querySelectorAll("[aria-pressed=true]").length };
}

function enter(input, value) {
  input.value = value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

/** Reads the plan as it starts, and after each of three moves. */
function moveSliders(page) {
  const read = () => {
    const terms = [...page.querySelectorAll("#planner [type=number]")].map((box) => [
      box.name,
      box.value,
    ]);
    return { ...Object.fromEntries(terms), ...page.querySelector("#planner output").dataset };
  };
  const plans = [read()];
  for (const [type, name, value] of [
    ["range", "rate", 12],
    ["number", "cost", 21.5],
    ["number", "budget", 300],
  ]) {
    enter(page.querySelector(`[type=${type}][name=${name}]`), value);
    plans.push(read());
  }
  return plans;
}

function browseCustomers(page) {
  const part = page.getElementById("customers");
  const rows = () => [...part.querySelectorAll("tbody tr:not([hidden])")];
  const ids = () => rows().map((row) => row.cells[1].dataset.key);
  const seen = { first: ids() };
  rows()[0].querySelector("summary").click();
  seen.reasons = [...part.querySelectorAll("details[open] li")].map((item) => item.textContent);
  part.querySelectorAll("th button")[2].click();
  seen.risks = rows().map((row) => Number(row.cells[2].dataset.key));
  enter(part.querySelector("[type=search]"), seen.first[3].toLowerCase());
  seen.found = ids();
  const segment = page.querySelector("#segments button");
  segment?.click();
  const more = part.querySelector(".action");
  while (!more.hidden) more.click();
  return { ...seen, segment: segment?.textContent ?? "", inSegment: ids() };
}

window.onload = () => {
  const page = document.querySelector("iframe").contentDocument;
  const seen = {
    whatIf: askWhatIf(page),
    plans: moveSliders(page),
    customers: browseCustomers(page),
    markup: page.querySelectorAll("#cell").length,
  };
  // Markup in it would be written out as entities.
  document.querySelector("pre").textContent = JSON.stringify(seen).replace(
    /[<>&\u00a0]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
};
