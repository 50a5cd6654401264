// Exact inference by variable elimination, as in models/bayes/inference.cc.

/**
 * A node of the network. `settings` and `rows` are as in ProbabilityTable.
 * @typedef {{size: number, parents: number[], settings: number[], rows: number[]}} NetworkNode
 * A table of logarithms, in which the scope's last node changes fastest.
 * @typedef {{scope: number[], logs: Float64Array}} Factor
 * By node, its state where that is known.
 * @typedef {Map<number, number>} Evidence
 */

const MOST_CELLS = 2_000_000;

/**
 * A table over the scope. `states` is by node, and holds each setting in turn.
 * @param {NetworkNode[]} nodes
 * @param {number[]} scope
 * @param {number[]} states
 * @param {() => number} logOfSetting
 * @returns {Factor}
 */
function tabulate(nodes, scope, states, logOfSetting) {
  const cells = scope.reduce((product, node) => product * nodes[node].size, 1);
  if (cells > MOST_CELLS) throw new RangeError("The network is too dense.");
  const logs = new Float64Array(cells);
  for (const node of scope) states[node] = 0;
  for (let cell = 0; cell < cells; ++cell) {
    logs[cell] = logOfSetting();
    for (let i = scope.length - 1; i >= 0 && ++states[scope[i]] === nodes[scope[i]].size; --i) {
      states[scope[i]] = 0;
    }
  }
  return { scope, logs };
}

/**
 * @param {NetworkNode[]} nodes
 * @param {Factor[]} factors
 * @param {number[]} states
 */
function logOfProduct(nodes, factors, states) {
  let sum = 0;
  for (const { scope, logs } of factors) {
    sum += logs[scope.reduce((cell, node) => cell * nodes[node].size + states[node], 0)];
  }
  return sum;
}

/** @param {number[]} logs */
function logSum(logs) {
  const most = Math.max(...logs);
  if (most === -Infinity) return most;
  return most + Math.log(logs.reduce((sum, log) => sum + Math.exp(log - most), 0));
}

/**
 * A node's table, over the members of its family that the evidence leaves open.
 * @param {NetworkNode[]} nodes
 * @param {number} index
 * @param {Evidence} evidence
 */
function restrict(nodes, index, evidence) {
  const { size, parents, settings, rows } = nodes[index];
  const known = rows.length / size - 1;
  /** @type {Map<string, number>} */
  const places = new Map();
  for (let row = 0; row < known; ++row) {
    places.set(settings.slice(row * parents.length, (row + 1) * parents.length).join(), row);
  }
  const states = nodes.map((_, node) => evidence.get(node) ?? 0);
  const open = [...parents, index].filter((node) => !evidence.has(node));
  return tabulate(nodes, open, states, () => {
    const row = places.get(parents.map((node) => states[node]).join()) ?? known;
    return Math.log(rows[row * size + states[index]]);
  });
}

/**
 * By state, the product of the factors at that state of one node.
 * @param {NetworkNode[]} nodes
 * @param {Factor[]} factors
 * @param {number} node
 * @param {number[]} states
 */
function along(nodes, factors, node, states) {
  return Array.from({ length: nodes[node].size }, (_, state) => {
    states[node] = state;
    return logOfProduct(nodes, factors, states);
  });
}

/**
 * The node, other than `kept`, whose elimination leaves the smallest table, and that table's scope.
 * @param {NetworkNode[]} nodes
 * @param {Factor[]} factors
 * @param {number} kept
 */
function cheapest(nodes, factors, kept) {
  let best;
  for (const node of new Set(factors.flatMap(({ scope }) => scope))) {
    const around = factors.flatMap(({ scope }) => (scope.includes(node) ? scope : []));
    const scope = [...new Set(around)].filter((other) => other !== node);
    const cells = scope.reduce((product, other) => product * nodes[other].size, 1);
    if (node !== kept && (!best || cells < best.cells)) best = { node, scope, cells };
  }
  return best;
}

/**
 * The probability of each of a node's states. They are NaN if the evidence is impossible.
 * @param {NetworkNode[]} nodes
 * @param {number} asked
 * @param {Evidence} evidence
 */
export function posterior(nodes, asked, evidence) {
  // Any node that is no ancestor of these sums to 1.
  const needed = new Set([asked, ...evidence.keys()]);
  for (const node of needed) for (const parent of nodes[node].parents) needed.add(parent);
  let factors = [...needed].map((node) => restrict(nodes, node, evidence));
  const states = nodes.map(() => 0);
  for (let next = cheapest(nodes, factors, asked); next; next = cheapest(nodes, factors, asked)) {
    const { node, scope } = next;
    const bucket = factors.filter((factor) => factor.scope.includes(node));
    factors = factors.filter((factor) => !bucket.includes(factor));
    factors.push(tabulate(nodes, scope, states, () => logSum(along(nodes, bucket, node, states))));
  }
  const own = evidence.get(asked);
  const logs = along(nodes, factors, asked, states).map((log, state) =>
    state === (own ?? state) ? log : -Infinity,
  );
  const total = logSum(logs);
  return logs.map((log) => Math.exp(log - total));
}
