// What the page's scripts share. Users' text only ever goes into textContent.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Starts a part of the page, if it is there, with the data that it holds.
 * @template Data
 * @param {string} id
 * @param {(part: HTMLElement, data: Data) => void} start
 */
export function bringToLife(id, start) {
  const part = document.getElementById(id);
  if (!part) return;
  start(part, JSON.parse(part.querySelector("script")?.textContent ?? "{}"));
  part.hidden = false;
}

/**
 * @param {number} number
 * @param {number} decimals
 */
export function grouped(number, decimals = 0) {
  return number.toLocaleString("en-GB", {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  });
}

/** @param {number} share */
export function percent(share) {
  return `${grouped(100 * share, 1)}%`;
}
