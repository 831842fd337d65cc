// Schemas are other people's text: everything reaches the page through textContent.

/**
 * @typedef {object} PageNode
 * @property {string} name
 * @property {string} path From the node above it.
 * @property {string} label
 * @property {string[]} [marks]
 * @property {number[]} [description]
 * @property {string} [manual]
 * @property {[string, string][]} [facts]
 * @property {string} [target]
 * @property {([number, number] | null)[]} lines
 * @property {PageNode[]} [children]
 */
/** @typedef {{id: string, root: PageNode, code: number[][]}} PageEntry */
/** @typedef {{node: PageNode, entry: PageEntry, path: string, link: string, depth: number, parent?: Row, children: Row[], open: boolean}} Row */

const MOST_FOUND = 200;
const CODE_CONTEXT = 150;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const tree = byId("tree");
const search = /** @type {HTMLInputElement} */ (byId("search"));

/** @type {Map<string, Row>} */
const byLink = new Map();
/** @type {{entries: PageEntry[], lines: string[][]}} */
const data = JSON.parse(byId("data").textContent ?? "");
const roots = data.entries.map((entry) => toRow(entry.root, entry));
/** @type {Map<Row, HTMLElement>} */
let shown = new Map();
/** @type {Row | undefined} */
let selected;
let side = 0;

/** @param {PageNode} node @param {PageEntry} entry @param {Row} [parent] @returns {Row} */
function toRow(node, entry, parent) {
  const path = (parent?.path ?? "") + node.path;
  let link = entry.id + (/^[^[{]/.test(path) ? "." : "") + path;
  // An input and an output may share a path.
  while (byLink.has(link)) link += "+";
  /** @type {Row} */
  const row = { node, entry, path, link, parent, depth: parent ? parent.depth + 1 : 0, children: [], open: false };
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

/** @param {PageNode} node */
const described = (node) => (node.description ?? []).flatMap((line) => data.lines[line].map((piece) => piece.slice(1))).join(" ");

/** @param {string} text @param {string} href @param {string} [className] */
const anchor = (text, href, className) => Object.assign(element("a", text, className), { href, rel: "noreferrer" });

/** A line of code or a paragraph. Each piece is led by the letter of its class. @param {string} tag @param {number} number */
function lineElement(tag, number) {
  const line = element(tag, "");
  for (const piece of data.lines[number]) {
    const [address, ...label] = piece[0] === "a" ? piece.slice(1).split(" ") : [];
    line.append(address ? anchor(label.join(" "), address) : element("span", piece.slice(1), piece[0]));
  }
  return line;
}

/** Matches in a name first, then in a path, then in a description. @param {string} query */
function found(query) {
  const words = query.toLowerCase().split(/\s+/);
  /** @type {Row[][]} */
  const ranks = [[], [], [], []];
  for (const row of byLink.values()) {
    const texts = [row.node.name, row.link, described(row.node)];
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
    element("span", flat ? `${row.entry.root.name} ${row.path}` : row.node.name, "name"),
    element("span", row.node.marks?.includes("required") ? "*" : "", "l"),
    element("span", row.node.label, "t"),
  );
  line.onclick = () => (flat ? reveal(row) : fold(row, !row.open));
  return line;
}

/** Its type and marks. @param {PageNode} node */
function signature({ label, target, manual, marks = [] }) {
  const href = target ? fragment(target) : manual;
  return [href ? anchor(label, href, "t") : element("span", label, "t"), ...marks.map((mark) => element("span", mark, "l"))];
}

/** Its description and facts. @param {PageNode} node */
function about({ description = [], facts = [] }) {
  const list = element("dl", "");
  for (const [label, text] of facts) list.append(element("dt", label), element("dd", text, label === "message" ? "words" : ""));
  return [...description.map((line) => lineElement("p", line)), list];
}

/** @param {Row} row */
function fieldElement({ node, link }) {
  const [field, head, body] = [element("div", "", "field"), element("div", "", "signature"), element("div", "")];
  head.append(anchor(node.name, fragment(link), "name"), ...signature(node));
  body.append(...about(node));
  field.append(head, body);
  return field;
}

/** A node with its own fields, or those of the type that it refers to. @param {Row} row */
function drawDetail({ node, link, children }) {
  const head = element("div", "", "signature");
  head.append(...signature(node));
  const fields = byLink.get(node.target ?? "")?.children ?? children;
  const list = fields.length > 0 ? [element("h3", "Fields"), ...fields.map(fieldElement)] : [];
  byId("detail").replaceChildren(element("h2", link), head, ...about(node), ...list);
  byId("detail").scrollTop = 0;
}

/** @param {Row} row */
function drawCode({ node, entry }) {
  const shownSide = node.lines[side] || !node.lines[1 - side] ? side : 1 - side;
  const [start, end] = node.lines[shownSide] ?? [0, 0];
  const first = Math.max(0, start - CODE_CONTEXT);
  const lines = entry.code[shownSide].slice(first, end + CODE_CONTEXT).map((number, index) => {
    const line = lineElement("div", number);
    line.classList.toggle("here", first + index >= start && first + index < end);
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

function toggleCode() {
  byId("code").hidden = !byId("code").hidden;
  byId("toggle").textContent = byId("code").hidden ? "show" : "hide";
  select(selected);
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
  if (key === "t") return toggleCode;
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
byId("toggle").onclick = toggleCode;
window.onhashchange = followLink;
followLink();
