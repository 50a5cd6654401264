// Shows each column's levels with their shares, given the levels that the reader has picked.

import { posterior } from "./inference.js";
import { bringToLife, element, percent } from "./page.js";

/**
 * `shown` is in the order of the drawing's nodes, with the target first. A null level is too rare
 * to name. `place` orders the boxes, of which the first `leading` are unfolded.
 * @typedef {{node: number, name: string, levels: (string | null)[], place: number}} Shown
 * @typedef {{nodes: import("./inference.js").NetworkNode[], shown: Shown[], leaving: number,
 *            leading: number}} WhatIf
 */

/**
 * One column's box, and a function that shows new shares in it.
 * @param {Shown} column
 * @param {(state: number) => void} pick
 */
function beliefBox({ name, levels }, pick) {
  const states = levels.map((_, state) => state);
  const named = states.filter((state) => levels[state] !== null).map((state) => [state]);
  const rare = states.filter((state) => levels[state] === null);
  const lines = [...named, ...(rare.length > 0 ? [rare] : [])].map((own) => {
    const bar = element("i");
    const figure = element("span", { className: "number" });
    const label = element("span", {}, levels[own[0]] ?? "(rare levels)");
    const button = element(
      "button",
      { className: "level", disabled: own === rare },
      label,
      bar,
      figure,
    );
    button.addEventListener("click", () => pick(own[0]));
    return { own, bar, figure, button };
  });
  const box = element(
    "fieldset",
    { className: "beliefs" },
    element("legend", {}, name),
    element("div", {}, ...lines.map(({ button }) => button)),
  );
  /**
   * @param {number[]} shares
   * @param {number | undefined} given
   */
  const show = (shares, given) => {
    for (const { own, bar, figure, button } of lines) {
      const share = own.reduce((sum, state) => sum + shares[state], 0);
      bar.style.transform = `scaleX(${share})`;
      figure.textContent = percent(share);
      button.value = String(share);
      button.setAttribute("aria-pressed", String(own[0] === given));
    }
  };
  return { box, show };
}

/**
 * @param {HTMLElement} part
 * @param {WhatIf} data
 */
function startWhatIf(part, { nodes, shown, leaving, leading }) {
  /** @type {import("./inference.js").Evidence} */
  let evidence = new Map();
  const risk = element("b");
  const words = element("span");
  const clear = element("button", { className: "action" }, "Clear");
  const usual = posterior(nodes, shown[0].node, evidence)[leaving];
  const columns = shown.map((column, i) => ({
    ...column,
    drawn: document.querySelector(`.network #node${i + 1}`),
    ...beliefBox(column, (state) => {
      const next = new Map(evidence).set(column.node, state);
      if (evidence.get(column.node) === state) next.delete(column.node);
      assume(next);
    }),
  }));

  /** @param {import("./inference.js").Evidence} next */
  function assume(next) {
    let shares;
    try {
      shares = columns.map(({ node }) => posterior(nodes, node, next));
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      words.textContent = "That is too much work for a page. churnlab network query can do it.";
      return;
    }
    if (Number.isNaN(shares[0][0])) {
      words.textContent = "The network holds that no customer has those levels together.";
      return;
    }
    evidence = next;
    const picked = [];
    for (const [i, { node, name, levels, show, drawn }] of columns.entries()) {
      const state = evidence.get(node);
      show(shares[i], state);
      drawn?.classList.toggle("given", state !== undefined);
      if (state !== undefined) picked.push(`${name} is ${levels[state]}`);
    }
    risk.textContent = `${percent(shares[0][leaving])} leave`;
    const whom =
      picked.length > 2 ? `with these ${picked.length} levels` : `whose ${picked.join(" and ")}`;
    words.textContent =
      picked.length > 0
        ? `of those ${whom}, against ${percent(usual)} of all.`
        : "of all customers, by the network.";
    clear.disabled = picked.length === 0;
  }

  clear.addEventListener("click", () => assume(new Map()));
  const boxes = [...columns].sort((a, b) => a.place - b.place).map(({ box }) => box);
  const others = element(
    "details",
    { hidden: boxes.length <= leading },
    element("summary", {}, "The other columns"),
    element("div", { className: "columns" }, ...boxes.slice(leading)),
  );
  part.append(
    element("div", { className: "result" }, element("output", {}, risk, words), clear),
    element("div", { className: "columns" }, ...boxes.slice(0, leading)),
    others,
  );
  for (const { drawn, box } of columns) {
    drawn?.classList.add("live");
    drawn?.addEventListener("click", () => {
      if (others.contains(box)) others.open = true;
      box.querySelector("button")?.focus();
    });
  }
  assume(evidence);
}

bringToLife("what-if", startWhatIf);
