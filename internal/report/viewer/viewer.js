"use strict";
// The data is written by history.go and html.go. Users' text only ever goes into textContent.
const data = JSON.parse(document.getElementById("data").textContent);
const $ = (id) => document.getElementById(id);
const GLYPHS = ["·", "✓", "✗", "▸", "–"];
const WORDS = ["not ticked", "success", "failure", "running", "skipped"];
const NODE_RECORD = 4; // frame, status, place among the halts, why
const VAR_RECORD = 2; // frame, value
const view = { run: null, agent: null, nodes: [], boxes: [], frame: 0, node: 0, zoom: 1, width: 0, height: 0 };

function make(parent, tag, attributes = {}, text = "") {
  const element = parent instanceof SVGElement ? document.createElementNS(parent.namespaceURI, tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// recordAt returns the offset in a track of the record that holds at a frame.
function recordAt(track, size, frame) {
  let low = 0;
  for (let high = track.length / size - 1; low < high; ) {
    const middle = (low + high + 1) >> 1;
    if (track[middle * size] <= frame) low = middle;
    else high = middle - 1;
  }
  return low * size;
}

function cellAt(node, frame) {
  const track = view.agent.nodes[node];
  const at = recordAt(track, NODE_RECORD, frame);
  return { status: track[at + 1], halt: track[at + 2], why: track[at + 3] };
}

// Scenarios

function listRuns() {
  const count = (outcome) => data.runs.filter((run) => run.outcome === outcome).length;
  $("totals").textContent = `${count("failed")} failed, ${count("passed")} passed` + (data.coverage ? `, ${data.coverage} covered` : "");
  for (const note of data.notes) make($("notes"), "pre", {}, note);
  for (const run of data.runs) {
    run.button = make($("runs"), "button", { class: run.outcome });
    make(run.button, "b", {}, { passed: "✓ ", failed: "✗ ", skipped: "– " }[run.outcome]);
    run.button.append(run.name);
    make(run.button, "small", {}, run.at);
    run.button.onclick = () => openRun(run);
  }
}

function openRun(run) {
  view.run?.button.removeAttribute("aria-current");
  run.button.setAttribute("aria-current", "true");
  Object.assign(view, { run, nodes: run.agents ? data.trees[run.tree] : [], node: 0 });
  $("name").textContent = run.name;
  $("at").textContent = `${run.at} ${run.note ?? ""}`;
  $("failure").textContent = run.failure?.text ?? "";
  $("failure-section").hidden = !run.failure;
  $("agent").replaceChildren();
  for (const agent of run.agents ?? []) make($("agent"), "option", {}, agent.name);
  $("agent-picker").hidden = !(run.agents?.length > 1);
  for (const id of ["controls", "why-section", "halts-section", "vars-section", "to-failure"]) $(id).hidden = !run.agents;
  drawTree();
  if (!run.agents) return;
  $("scrub").max = run.ticks.length - 1;
  $("vars-section").hidden = run.vars.length === 0;
  goToFailure();
}

// goToFailure goes to the start of a run that has none.
function goToFailure() {
  const { run } = view;
  const { failure } = run;
  $("agent").selectedIndex = Math.max(0, run.agents.findIndex((agent) => agent.name === failure?.agent));
  view.agent = run.agents[$("agent").selectedIndex];
  const golden = failure && !failure.step;
  view.frame = !failure ? 0 : golden ? Math.max(0, run.ticks.indexOf(failure.tick)) : run.ticks.length - 1;
  const cells = view.nodes.map((_, node) => cellAt(node, view.frame));
  const halted = cells.findIndex((cell) => cell.halt === 1);
  selectNode(halted >= 0 ? halted : Math.max(0, cells.findLastIndex((cell) => cell.status !== 0)));
}

// The tree grows to the right, so that a large one scrolls like a list.

function drawTree() {
  const ROW = 36, HEIGHT = 26, GAP = 28, MARGIN = 18;
  const svg = $("tree");
  svg.replaceChildren();
  const edges = make(svg, "g");
  const ruler = $("timeline").getContext("2d");
  ruler.font = "13px system-ui, sans-serif";
  const boxes = view.nodes.map((node) => {
    const whole = node.settings && !node.role && node.settings.length < 24 ? `${node.label}  ${node.settings}` : node.label;
    const characters = [...whole];
    const text = characters.length > 36 ? characters.slice(0, 35).join("") + "…" : whole;
    return { text, width: ruler.measureText(text).width + 40, children: [] };
  });
  let rows = 0;
  boxes.forEach((box, i) => {
    const parent = boxes[view.nodes[i].parent];
    parent?.children.push(box);
    box.x = parent ? parent.x + parent.width + GAP : MARGIN;
    if (view.nodes[i + 1]?.parent !== i) box.y = MARGIN + HEIGHT / 2 + ROW * rows++;
  });
  for (const box of [...boxes].reverse()) {
    // A parent stays near its first child, so that it is in sight however many follow.
    box.y ??= Math.min((box.children[0].y + box.children.at(-1).y) / 2, box.children[0].y + 5 * ROW);
  }
  boxes.forEach((box, i) => {
    const node = view.nodes[i];
    const parent = boxes[node.parent];
    if (parent) box.edge = make(edges, "path", { d: `M${parent.x + parent.width} ${parent.y}h${GAP / 2}V${box.y}H${box.x}` });
    box.group = make(svg, "g", { role: "treeitem", transform: `translate(${box.x} ${box.y})` });
    make(box.group, "title", {}, `${node.title} ${node.settings ?? ""}`);
    make(box.group, "rect", { y: -HEIGHT / 2, width: box.width, height: HEIGHT, rx: node.role === "condition" ? HEIGHT / 2 : 4 });
    box.glyph = make(box.group, "text", { class: "glyph", x: 10 });
    make(box.group, "text", { class: "label", x: 27 }, box.text);
    if (node.missing) make(box.group, "text", { class: "gap", x: 4, y: HEIGHT / 2 + 5 }, "missing: " + node.missing.join(", "));
    const badge = make(box.group, "g", { class: "badge", transform: `translate(${box.width - 2} ${-HEIGHT / 2 + 2})` });
    make(badge, "circle", { r: 9 });
    box.halt = make(badge, "text");
    box.group.onclick = () => selectNode(i);
  });
  const width = boxes.reduce((most, box) => Math.max(most, box.x + box.width), 0) + 2 * MARGIN;
  Object.assign(view, { boxes, width, height: rows * ROW + 2 * MARGIN });
  svg.setAttribute("viewBox", `0 0 ${view.width} ${view.height}`);
  zoomTo(Math.min(1.15, Math.max(0.75, ($("canvas").clientWidth - 16) / width)));
}

function zoomTo(zoom) {
  view.zoom = Math.min(2, Math.max(0.1, zoom));
  $("tree").setAttribute("width", view.width * view.zoom);
  $("tree").setAttribute("height", view.height * view.zoom);
}

function selectNode(node) {
  view.node = Math.min(view.nodes.length - 1, Math.max(0, node));
  drawLanes();
  goTo(view.frame);
  view.boxes[view.node].group.scrollIntoView({ block: "nearest", inline: "nearest" });
}

// One frame

function goTo(frame) {
  const { run } = view;
  view.frame = $("scrub").value = Math.min(run.ticks.length - 1, Math.max(0, frame));
  const tick = run.ticks[view.frame];
  const ms = run.times[view.frame];
  const time = ms < 1000 ? `${ms}ms` : `${+(ms / 1000).toFixed(6)}s`;
  $("moment").textContent = (tick < 0 ? `reset after tick ${-tick - 1}` : `tick ${tick}`) + ` at ${time}`;
  const cells = view.nodes.map((_, node) => cellAt(node, view.frame));
  cells.forEach((cell, i) => {
    const box = view.boxes[i];
    box.group.setAttribute("class", `node s${cell.status}${cell.halt ? " halted" : ""}${view.nodes[i].missing ? " uncovered" : ""}`);
    box.group.setAttribute("aria-selected", i === view.node);
    box.group.setAttribute("aria-label", `${view.nodes[i].label}: ${cell.halt ? "halted" : WORDS[cell.status]}`);
    box.edge?.setAttribute("class", cell.status ? "edge walked" : "edge");
    box.glyph.textContent = GLYPHS[cell.status];
    box.halt.textContent = cell.halt || "";
  });
  showWhy(cells);
  showHalts(cells);
  showVars();
  drawTimeline();
}

function showWhy(cells) {
  const node = view.nodes[view.node];
  let source = view.node;
  while (!cells[source].why) source = view.nodes[source].parent;
  $("why").textContent = `${node.title} ${data.strings[cells[source].why]}`;
  $("about").replaceChildren();
  const facts = { type: node.type, settings: node.settings, at: node.at, covered: node.seen?.join(", "), missing: node.missing?.join(", ") };
  for (const [name, value] of Object.entries(facts)) {
    if (!value) continue;
    make($("about"), "dt", {}, name);
    make($("about"), "dd", {}, value);
  }
}

function showHalts(cells) {
  const halted = view.nodes.map((node, i) => ({ node, place: cells[i].halt })).filter(({ place }) => place);
  $("halts-section").hidden = halted.length === 0;
  $("halts").replaceChildren();
  for (const { node, place } of halted.sort((a, b) => a.place - b.place)) make($("halts"), "li", { value: place }, node.title);
}

function showVars() {
  $("vars").replaceChildren();
  view.run.vars.forEach((name, i) => {
    const track = view.agent.vars[i];
    const at = recordAt(track, VAR_RECORD, view.frame);
    const changed = at > 0 && track[at] === view.frame;
    const row = make($("vars"), "tr", changed ? { class: "changed" } : {});
    make(row, "td", {}, name);
    make(row, "td", {}, (changed ? `${data.strings[track[at - 1]]} → ` : "") + data.strings[track[at + 1]]);
  });
}

// nextChange returns the nearest frame, in a direction, at which some node's status or halt changes.
function nextChange(direction) {
  let nearest = direction > 0 ? view.run.ticks.length - 1 : 0;
  for (const track of view.agent.nodes) {
    for (let at = recordAt(track, NODE_RECORD, view.frame); at >= 0 && at < track.length; at += direction * NODE_RECORD) {
      if ((track[at] - nearest) * direction >= 0) break;
      const changes = track[at + 1] !== track[at + 1 - NODE_RECORD] || track[at + 2] !== track[at + 2 - NODE_RECORD];
      if (changes && (track[at] - view.frame) * direction > 0) nearest = track[at];
    }
  }
  return nearest;
}

// The timeline has a lane for the root, the selected node and the busiest actions.

const LANE = 15, LANE_LABEL = 130, MOST_LANES = 8;
const lanes = document.createElement("canvas");
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);
const frameWidth = () => ($("timeline").clientWidth - LANE_LABEL) / view.run.ticks.length;

function drawLanes() {
  const tracks = view.agent.nodes;
  const actions = view.nodes.map((_, i) => i).filter((i) => view.nodes[i].role === "action").sort((a, b) => tracks[b].length - tracks[a].length);
  const shown = [...new Set([0, view.node, ...actions])].slice(0, MOST_LANES).sort((a, b) => a - b);
  const height = LANE * Math.min(MOST_LANES, actions.length + 2);
  $("timeline").style.height = `${height}px`;
  lanes.width = $("timeline").width = Math.max(1, $("timeline").clientWidth * devicePixelRatio);
  lanes.height = $("timeline").height = height * devicePixelRatio;
  const pen = lanes.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  const step = frameWidth();
  const tones = ["", "--s1", "--s2", "--s3", "--s4"].map((name) => name && colour(name));
  const [haltTone, paper] = [colour("--halt"), colour("--page")];
  shown.forEach((node, lane) => {
    pen.fillStyle = colour(node === view.node ? "--accent" : "--soft");
    pen.fillText([...view.nodes[node].label].slice(0, 22).join(""), 0, lane * LANE + 11, LANE_LABEL - 8);
    const track = tracks[node];
    for (let at = 0, end; at < track.length; at = end) {
      const [from, status, halt] = track.slice(at, at + 3);
      for (end = at + NODE_RECORD; track[end + 1] === status && track[end + 2] === halt; ) end += NODE_RECORD;
      if (!status && !halt) continue;
      const [x, width] = [LANE_LABEL + from * step, ((track[end] ?? view.run.ticks.length) - from) * step];
      pen.fillStyle = halt ? haltTone : tones[status];
      pen.fillRect(x, lane * LANE + 1, Math.max(1, width - (width > 4 ? 1 : 0)), LANE - 2);
      pen.fillStyle = paper;
      if (width > 14) pen.fillText(halt ? `H${halt}` : GLYPHS[status], x + 3, lane * LANE + 11);
    }
  });
}

function drawTimeline() {
  const canvas = $("timeline");
  const pen = canvas.getContext("2d");
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(lanes, 0, 0);
  pen.strokeStyle = colour("--accent");
  pen.lineWidth = 2 * devicePixelRatio;
  pen.strokeRect((LANE_LABEL + view.frame * frameWidth()) * devicePixelRatio, 1, Math.max(1, frameWidth() * devicePixelRatio), canvas.height - 2);
}

// Input

function onKey(event) {
  if (!view.run?.agents || event.target.matches("#search, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  const stride = event.shiftKey ? 10 : 1;
  const action = {
    ArrowRight: () => goTo(view.frame + stride),
    ArrowLeft: () => goTo(view.frame - stride),
    ArrowDown: () => selectNode(view.node + stride),
    ArrowUp: () => selectNode(view.node - stride),
    Home: () => goTo(0),
    End: () => goTo(Infinity),
    n: () => goTo(nextChange(1)),
    p: () => goTo(nextChange(-1)),
    "+": () => zoomTo(view.zoom * 1.25),
    "-": () => zoomTo(view.zoom / 1.25),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

function scrubWithPointer(event) {
  if (event.buttons && event.offsetX >= LANE_LABEL) goTo(Math.floor((event.offsetX - LANE_LABEL) / frameWidth()));
}

const redraw = () => view.run?.agents && selectNode(view.node);
document.addEventListener("keydown", onKey);
window.addEventListener("resize", redraw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
$("timeline").onpointerdown = $("timeline").onpointermove = scrubWithPointer;
$("scrub").oninput = () => goTo(+$("scrub").value);
$("back").onclick = () => goTo(view.frame - 1);
$("forward").onclick = () => goTo(view.frame + 1);
$("to-failure").onclick = goToFailure;
$("coverage").onchange = () => $("tree").classList.toggle("covering", $("coverage").checked);
$("coverage-picker").hidden = !data.coverage;
$("agent").onchange = () => {
  view.agent = view.run.agents[$("agent").selectedIndex];
  redraw();
};
$("search").oninput = () => {
  const wanted = $("search").value.toLowerCase();
  for (const run of data.runs) run.button.hidden = !`${run.name} ${run.at}`.toLowerCase().includes(wanted);
};

listRuns();
if (data.runs.length > 0) openRun(data.runs[0]);
else document.querySelector("main").hidden = true;
