// The tree, as an outline with a row for each node that is not folded away.

const LARGE_TREE = 24; // nodes; a larger one begins with its idle branches folded
const HUGE_TREE = 2000; // nodes; a larger one is never shown whole unless it is asked for
const ZOOM_STEP = 1.15;

const outline = {
  nodes: [],
  rows: new Map(), // by node, once it has been shown
  shown: [], // the nodes that have rows now
  folds: new Map(), // by node: what the user has chosen
  matches: [], // the nodes that the search finds
  zoom: 1,
};

function openTree(nodes) {
  outline.nodes = nodes;
  outline.rows.clear();
  outline.folds.clear();
  outline.shown = [];
  $("tree").replaceChildren();
  $("fold").checked = nodes.length > LARGE_TREE;
  findNodes();
}

const contains = (top, node) => top < node && node < outline.nodes[top].end;

// isFolded never hides the selected node.
function isFolded(node, view) {
  const { children, depth } = outline.nodes[node];
  if (children.length === 0 || contains(node, view.selected)) return false;
  if (outline.folds.has(node)) return outline.folds.get(node);
  if (depth === 0) return false;
  if (!hasFrames(place.run)) return outline.nodes.length > HUGE_TREE;
  return $("fold").checked && !isTouched(view.cell(node));
}

function showTree(view) {
  const shown = [];
  for (let node = 0; node < outline.nodes.length; ) {
    const folded = isFolded(node, view);
    shown.push(node);
    showRow(node, folded, view);
    node = folded ? outline.nodes[node].end : node + 1;
  }
  if (String(shown) !== String(outline.shown)) {
    const rows = document.createDocumentFragment();
    for (const node of shown) rows.append(outline.rows.get(node).element);
    $("tree").replaceChildren(rows);
  }
  outline.shown = shown;
  $("tree").classList.toggle("covering", place.coverage);
  $("tree").setAttribute("aria-activedescendant", `node-${view.selected}`);
}

function newRow(index) {
  const node = outline.nodes[index];
  const element = make(document.createDocumentFragment(), "div", { id: `node-${index}`, role: "treeitem" });
  element.setAttribute("aria-level", node.depth + 1);
  element.style.setProperty("--depth", node.depth);
  element.onclick = () => go({ node: index });
  const twist = make(element, "span", { class: "twist" });
  twist.onclick = (event) => {
    event.stopPropagation();
    toggleFold(index);
  };
  const box = make(element, "span", { class: `box ${node.role}`, title: `${node.type} at ${node.at}` });
  const glyphs = make(box, "span", { class: "glyph" });
  make(box, "span", { class: "label" }, node.label);
  const badge = make(element, "span", { class: "badge" });
  const problem = data.problems.find(({ at }) => at === node.at);
  if (problem) make(element, "span", { class: `flag ${problem.level}`, title: problem.text }, "⚠");
  if (node.missing) make(element, "span", { class: "gap" }, `missing ${node.missing.join(", ")}`);
  const evidence = make(element, "span", { class: "evidence" });
  make(element, "span", { class: "settings" }, settingsText(node));
  return { element, twist, glyphs, badge, evidence };
}

// settingsText begins with the type of an inner node whose name hides that.
function settingsText({ children, label, type, settings }) {
  const hidesType = children.length > 0 && label.replaceAll("-", "").toLowerCase() !== type.toLowerCase();
  return `${hidesType ? type : ""} ${settings ?? ""}`.trim();
}

// showRow leaves a row alone if it looks the same, which most do in a large tree.
function showRow(index, folded, view) {
  if (!outline.rows.has(index)) outline.rows.set(index, newRow(index));
  const row = outline.rows.get(index);
  const cell = view.cell(index);
  const look = {
    folded,
    status: cell.status,
    earlier: cell.earlier,
    hasGlyph: hasFrames(place.run),
    isMatch: outline.matches.includes(index),
    isSelected: index === view.selected,
    halts: haltsText(view.halts.get(index) ?? [], cell.halt),
    evidence: folded ? foldedText(index) : data.strings[cell.evidence],
  };
  if (row.look && Object.keys(look).every((key) => look[key] === row.look[key])) return;
  row.look = look;
  drawRow(row, outline.nodes[index]);
}

function drawRow({ element, twist, glyphs, badge, evidence, look }, node) {
  element.className = `node s${look.status}`;
  element.classList.toggle("halted", look.halts !== "");
  element.classList.toggle("match", look.isMatch);
  element.setAttribute("aria-selected", look.isSelected);
  element.setAttribute("aria-label", `${node.label}: ${look.halts ? "halted" : STATUS_WORDS[look.status]}`);
  if (node.children.length > 0) {
    element.setAttribute("aria-expanded", !look.folded);
    twist.textContent = look.folded ? "+" : "−";
  }
  glyphs.replaceChildren();
  if (look.earlier) make(glyphs, "b", { class: `s${look.earlier}` }, GLYPHS[look.earlier]);
  if (look.hasGlyph) glyphs.append(GLYPHS[look.status]);
  badge.textContent = look.halts;
  evidence.textContent = look.evidence;
}

// haltsText lists a node's places among the tick's halts. A long tick's events may lack some, but last is right.
function haltsText(places, last) {
  const MOST = 4;
  if (!last) return "";
  return places.length > MOST || places.at(-1) !== last ? `…, ${last}` : places.join(", ");
}

function foldedText(index) {
  const below = outline.nodes.slice(index + 1, outline.nodes[index].end);
  const gaps = place.coverage ? below.filter((node) => node.missing).length : 0;
  return `${counted(below.length, "node")} folded${gaps ? `, ${gaps} with gaps` : ""}`;
}

function toggleFold(node) {
  const folds = outline.rows.get(node).element.getAttribute("aria-expanded") === "true";
  outline.folds.set(node, folds);
  slide({ node });
}

function reveal(node) {
  const shown = outline.shown.findLast((other) => other <= node);
  outline.rows.get(shown).element.querySelector(".box").scrollIntoView({ block: "nearest", inline: "nearest" });
}

// stepNode selects the row that is some rows below the selected one.
function stepNode(rows) {
  const selected = outline.shown.indexOf(currentView().selected);
  slide({ node: outline.shown[clamp(selected + rows, 0, outline.shown.length - 1)] });
}

function findNodes() {
  const wanted = $("find").value.toLowerCase();
  const matches = ({ label, type, settings }) => `${label} ${type} ${settings ?? ""}`.toLowerCase().includes(wanted);
  outline.matches = wanted ? [...outline.nodes.keys()].filter((node) => matches(outline.nodes[node])) : [];
  $("found").textContent = wanted ? `${outline.matches.length} found` : "";
}

// nextMatch wraps round. Direction is 1 or -1.
function nextMatch(direction) {
  const { matches } = outline;
  const { selected } = currentView();
  const later = matches.find((node) => node > selected) ?? matches[0];
  const earlier = matches.findLast((node) => node < selected) ?? matches.at(-1);
  if (matches.length > 0) slide({ node: direction > 0 ? later : earlier });
}

function zoomBy(factor) {
  outline.zoom = clamp(outline.zoom * factor, 0.4, 2);
  $("tree").style.setProperty("--zoom", outline.zoom);
}
