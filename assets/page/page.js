// Schemas are other people's text: everything reaches the page through textContent.

/**
 * @typedef {object} PageNode
 * @property {string} name
 * @property {string} path
 * @property {string} label
 * @property {string[]} [marks]
 * @property {string} [description]
 * @property {[string, string][]} [facts]
 * @property {string} [target]
 * @property {([number, number] | null)[]} lines
 * @property {PageNode[]} [children]
 */
/** @typedef {{id: string, root: PageNode, code: string[][][]}} PageEntry */
/** @typedef {{node: PageNode, entry: PageEntry, link: string, depth: number, parent?: Row, children: Row[], open: boolean}} Row */

const MOST_FOUND = 200;
const CODE_CONTEXT = 150;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const tree = byId("tree");
const search = /** @type {HTMLInputElement} */ (byId("search"));

/** @type {Map<string, Row>} */
const byLink = new Map();
const roots = /** @type {PageEntry[]} */ (JSON.parse(byId("data").textContent ?? "")).map((entry) => toRow(entry.root, entry));
/** @type {Map<Row, HTMLElement>} */
let shown = new Map();
/** @type {Row | undefined} */
let selected;
let side = 0;

/** @param {PageNode} node @param {PageEntry} entry @param {Row} [parent] @returns {Row} */
function toRow(node, entry, parent) {
  let link = entry.id + (/^[^[{]/.test(node.path) ? "." : "") + node.path;
  // An input and an output may share a path.
  while (byLink.has(link)) link += "+";
  /** @type {Row} */
  const row = { node, entry, link, parent, depth: parent ? parent.depth + 1 : 0, children: [], open: false };
  byLink.set(link, row);
  row.children = (node.children ?? []).map((child) => toRow(child, entry, row));
  return row;
}

/** @param {string} tag @param {string} text @param {string} [className] */
function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/** @param {string} link */
const fragment = (link) => "#" + encodeURIComponent(link).replace(/%2F|%3A/g, decodeURIComponent);

/** @param {Row} row @returns {Row[]} */
const unfolded = (row) => (row.open ? [row, ...row.children.flatMap(unfolded)] : [row]);

/** Matches in a name first, then in a path, then in a description. @param {string} query */
function found(query) {
  const words = query.toLowerCase().split(/\s+/);
  /** @type {Row[][]} */
  const ranks = [[], [], [], []];
  for (const row of byLink.values()) {
    const texts = [row.node.name, row.link, row.node.description ?? ""];
    const rank = texts.findIndex((text) => words.every((word) => text.toLowerCase().includes(word)));
    if (rank >= 0) ranks[row.node.name.toLowerCase() === words[0] ? 0 : rank + 1].push(row);
  }
  return ranks.flat();
}

function drawTree() {
  const query = search.value.trim();
  const rows = query ? found(query) : roots.flatMap(unfolded);
  shown = new Map(rows.slice(0, query ? MOST_FOUND : Infinity).map((row, index) => [row, rowElement(row, index, !!query)]));
  const lines = new DocumentFragment();
  shown.forEach((line) => lines.append(line));
  if (rows.length === 0) lines.append(element("p", "Nothing matches."));
  if (rows.length > shown.size) lines.append(element("p", `${rows.length - shown.size} more; type on to narrow them down.`));
  tree.replaceChildren(lines);
}

/** @param {Row} row @param {number} index @param {boolean} flat */
function rowElement(row, index, flat) {
  const folds = !flat && row.children.length > 0;
  const line = Object.assign(element("div", ""), { id: `row-${index}`, role: "treeitem" });
  line.ariaLevel = String(flat ? 1 : row.depth + 1);
  line.ariaExpanded = folds ? String(row.open) : null;
  line.style.paddingLeft = `${0.6 + (flat ? 0 : row.depth * 1.1)}em`;
  line.append(
    element("span", folds ? (row.open ? "▾" : "▸") : "", "fold"),
    element("span", flat ? `${row.entry.root.name} ${row.node.path}` : row.node.name, "name"),
    element("span", row.node.marks?.includes("required") ? "*" : "", "l"),
    element("span", row.node.label, "t"),
  );
  line.onclick = () => (flat ? reveal(row) : fold(row, !row.open));
  return line;
}

/** @param {Row} row */
function drawDetail({ node, link }) {
  const kind = element("p", "");
  const type = node.target ? Object.assign(element("a", node.label), { href: fragment(node.target) }) : element("span", node.label, "t");
  kind.append(type, ...(node.marks ?? []).map((mark) => element("span", mark, "l")));
  const facts = element("dl", "");
  for (const [label, text] of node.facts ?? []) facts.append(element("dt", label), element("dd", text));
  byId("detail").replaceChildren(element("h2", link), kind, element("p", node.description ?? ""), facts);
}

/** @param {Row} row */
function drawCode({ node, entry }) {
  const shownSide = node.lines[side] || !node.lines[1 - side] ? side : 1 - side;
  const [start, end] = node.lines[shownSide] ?? [0, 0];
  const first = Math.max(0, start - CODE_CONTEXT);
  const lines = entry.code[shownSide].slice(first, end + CODE_CONTEXT).map((pieces, index) => {
    const line = element("div", "", first + index >= start && first + index < end ? "here" : "");
    line.append(...pieces.map((piece) => element("span", piece.slice(1), piece[0])));
    return line;
  });
  byId("side").textContent = ["inputs", "outputs"][shownSide];
  byId("code").replaceChildren(...lines);
  lines[start - first]?.scrollIntoView({ block: "center" });
}

/** @param {Row | undefined} row */
function select(row) {
  if (!row) return;
  if (selected) shown.get(selected)?.removeAttribute("aria-selected");
  selected = row;
  const line = shown.get(row);
  line?.setAttribute("aria-selected", "true");
  line?.scrollIntoView({ block: "nearest" });
  tree.setAttribute("aria-activedescendant", line?.id ?? "");
  drawDetail(row);
  drawCode(row);
  history.replaceState(null, "", fragment(row.link));
}

/** @param {Row} row @param {boolean} open */
function fold(row, open) {
  row.open = open;
  drawTree();
  select(row);
}

/** @param {Row | undefined} row */
function reveal(row) {
  if (!row) return;
  for (let above = row.parent; above; above = above.parent) above.open = true;
  search.value = "";
  tree.focus();
  fold(row, true);
}

/** @param {number} rows */
function move(rows) {
  const all = [...shown.keys()];
  select(all[Math.max(0, Math.min(all.length - 1, (selected ? all.indexOf(selected) : 0) + rows))]);
}

function switchSide() {
  side = 1 - side;
  select(selected);
}

/** @param {string} key @param {Row} row @returns {(() => void) | undefined} */
function action(key, row) {
  const typing = document.activeElement === search;
  if (key === "ArrowDown" || (key === "j" && !typing)) return () => move(1);
  if (key === "ArrowUp" || (key === "k" && !typing)) return () => move(-1);
  if (typing || search.value) return key === "Enter" || key === "Escape" ? () => reveal(row) : undefined;
  if (key === "/") return () => search.focus();
  if (key === "o") return switchSide;
  if (key === "Home" || key === "End") return () => move(key === "Home" ? -Infinity : Infinity);
  if (key === "ArrowRight" || key === "l") return () => (row.open ? select(row.children[0]) : fold(row, true));
  if (key === "ArrowLeft" || key === "h") return () => (row.open && row.children[0] ? fold(row, false) : select(row.parent));
  if (key !== "Enter" || document.activeElement?.matches("a, button")) return undefined;
  return () => (row.node.target ? location.assign(fragment(row.node.target)) : fold(row, !row.open));
}

function followLink() {
  const link = new URLSearchParams(`link=${location.hash.slice(1)}`).get("link") ?? "";
  reveal(byLink.get(link) ?? roots[0]);
}

document.onkeydown = (event) => {
  if (!selected || event.ctrlKey || event.metaKey || event.altKey || document.activeElement === byId("code")) return;
  const act = action(event.key, selected);
  if (act) event.preventDefault();
  act?.();
};
search.oninput = () => {
  drawTree();
  select(shown.keys().next().value);
};
byId("side").onclick = switchSide;
window.onhashchange = followLink;
followLink();
