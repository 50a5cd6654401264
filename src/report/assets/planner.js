// Works out the list and its profit again as the reader moves the terms, by the rule of `score`.

import { bringToLife, element, grouped, percent } from "./page.js";

/**
 * `rate` is in percent. A budget of Infinity is no limit.
 * @typedef {{rate: number, cost: number, budget: number, worth: number}} Terms
 * @typedef {{contacts: number, controls: number, profit: number}} Plan
 * `stakes` are ListPreview's, each the mean of `step` customers. `freeCap` is the longest list when
 * contacts cost nothing. `own` is the run's plan, if the stakes give it only roughly.
 * @typedef {{stakes: number[], step: number, customers: number, control: number, freeCap: number,
 *            rate: number, cost: number, budget: number | null, worth: number | null,
 *            byUplift: boolean, span: string, own: Plan | null}} Campaign
 */

/**
 * @param {Campaign} campaign
 * @param {Terms} terms
 * @returns {Plan}
 */
function planOf({ stakes, step, customers, control, freeCap }, { rate, cost, budget, worth }) {
  const affordable = Math.floor(budget / cost + 1e-6);
  const most = Math.min(
    customers,
    cost > 0 ? Math.floor(affordable / (1 - control) + 1e-9) : freeCap,
  );
  let listed = 0;
  let gains = 0;
  for (const stake of stakes) {
    const gain = Math.round((stake * worth * rate) / 0.01 - cost * 1e4) / 1e4;
    const taken = Math.min(step, most - listed);
    if (gain <= 0 || taken === 0) break;
    listed += taken;
    gains += taken * gain;
  }
  const controls = Math.round(control * listed);
  return { contacts: listed - controls, controls, profit: gains * (1 - controls / (listed || 1)) };
}

/** @param {number} money */
function amount(money) {
  return grouped(money, Math.abs(money) < 100 && !Number.isInteger(money) ? 2 : 0);
}

/**
 * A round number of about that size, and no less.
 * @param {number} number
 */
function roundUp(number) {
  const unit = 10 ** Math.floor(Math.log10(number || 1));
  return Math.max(1, Math.ceil(number / unit)) * unit;
}

/**
 * A slider and a box for one of the terms. Both have `name`.
 * @param {keyof Terms} name
 * @param {string} label
 * @param {number} most
 * @param {Terms} terms
 * @param {() => void} changed
 */
function slider(name, label, most, terms, changed) {
  const range = element("input", {
    type: "range",
    name,
    min: "0",
    max: String(most),
    ariaLabel: label,
  });
  range.step = String(10 ** Math.floor(Math.log10(most) - 2));
  const box = element("input", { type: "number", name, id: `term-${name}`, min: "0", step: "any" });
  const unlimited = name === "budget";
  if (unlimited) box.placeholder = "No limit";
  const write = () => {
    box.value = terms[name] === Infinity ? "" : String(terms[name]);
  };
  const slide = () => {
    range.value = String(Math.min(terms[name], most));
  };
  range.addEventListener("input", () => {
    terms[name] = unlimited && range.valueAsNumber >= most ? Infinity : range.valueAsNumber;
    write();
    changed();
  });
  box.addEventListener("input", () => {
    const number = unlimited && box.value === "" ? Infinity : box.valueAsNumber;
    if (!(number >= 0) || (name === "rate" && number > 100)) return;
    terms[name] = number;
    slide();
    changed();
  });
  box.addEventListener("change", write);
  write();
  slide();
  return element(
    "div",
    { className: "slider" },
    element("label", { htmlFor: box.id }, label),
    range,
    box,
  );
}

/**
 * @param {Campaign} campaign
 * @param {Terms} terms
 * @param {Plan} plan
 */
function cardsOf({ byUplift, span }, { rate, cost }, { contacts, controls, profit }) {
  const spent = contacts * cost;
  const cards = [
    [
      grouped(contacts),
      `to contact, at a cost of ${amount(spent)}${controls > 0 ? `; ${grouped(controls)} more are held back` : ""}`,
    ],
    [amount(profit), `expected profit${span}`],
    [
      spent > 0 ? percent((rate / 100) * (spent / (spent + profit))) : "–",
      byUplift
        ? "of the measured uplift is enough to pay for this list"
        : "is the break-even save rate: below it, this list loses money",
    ],
  ];
  return cards.map(([figure, caption]) => element("div", {}, element("b", {}, figure), caption));
}

/**
 * @param {HTMLElement} part
 * @param {Campaign} campaign
 */
function startPlanner(part, campaign) {
  const { rate, cost, budget, worth, stakes, byUplift, own } = campaign;
  const first = { rate, cost, budget: budget ?? Infinity, worth: worth ?? 1 };
  const terms = { ...first };
  const cards = element("output", { className: "cards" });
  const update = () => {
    const unmoved = Object.values(terms).join() === Object.values(first).join();
    const plan = own && unmoved ? own : planOf(campaign, terms);
    cards.replaceChildren(...cardsOf(campaign, terms, plan));
    Object.assign(cards.dataset, plan);
  };
  const typical = (stakes[Math.floor(stakes.length / 20)] * first.worth * rate) / 100;
  const dearest = roundUp(Math.max(2 * cost, typical));
  const richest = roundUp(Math.max(2 * (budget ?? 0), (cost || dearest / 10) * campaign.customers));
  const sliders = [
    slider(
      "rate",
      byUplift ? "Share of the measured uplift, %" : "Save rate, %",
      100,
      terms,
      update,
    ),
    slider("cost", "Cost of a contact", dearest, terms, update),
    slider("budget", "Budget", richest, terms, update),
  ];
  if (worth)
    sliders.unshift(slider("worth", "Worth of a kept customer", 10 * worth, terms, update));
  part.append(element("div", { className: "sliders" }, ...sliders), cards);
  update();
}

bringToLife("planner", startPlanner);
