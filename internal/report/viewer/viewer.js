"use strict";
// The viewer steps through recorded runs. Its data is written by pagedata.go and by package history.
// Users' text only ever goes into textContent and attributes, so it cannot become markup.

const data = JSON.parse(document.getElementById("data").textContent);

// These are indexed by status.
const GLYPHS = ["·", "✓", "✗", "▸", "–"];
const STATUS_WORDS = ["not ticked", "success", "failure", "running", "skipped"];
const NOT_TICKED = 0;
const FAILURE = 2;

// What is on show.
const view = {
  run: null,
  agent: null,
  nodes: [],
  boxes: [], // how each node is drawn
  frame: 0,
  node: 0, // the selected one
  timelineStart: 0, // the first frame that the timeline shows
  zoom: 1,
  width: 0, // of the tree, before the zoom
  height: 0,
};

const $ = (id) => document.getElementById(id);

// clamp keeps a value in a range. If the range is empty, it returns low.
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

// make adds a child to an HTML or SVG element, and returns it.
function make(parent, tag, attributes = {}, text = "") {
  const isSVG = parent instanceof SVGElement;
  const element = isSVG ? document.createElementNS(parent.namespaceURI, tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, value);
  }
  element.textContent = text;
  return parent.appendChild(element);
}

// Tracks
//
// A track is a flat list of records. Each record begins with a frame, and applies until the next record's frame.

const NODE_RECORD = 5; // frame, status, place among the halts, reason, evidence
const VAR_RECORD = 2; // frame, value

// recordAt returns the offset in a track of the record that applies at a frame.
function recordAt(track, recordSize, frame) {
  let low = 0;
  let high = track.length / recordSize - 1;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (track[middle * recordSize] <= frame) low = middle;
    else high = middle - 1;
  }
  return low * recordSize;
}

function nodeRecord(track, offset) {
  return {
    frame: track[offset],
    status: track[offset + 1],
    halt: track[offset + 2],
    reason: track[offset + 3],
    evidence: track[offset + 4],
  };
}

function varRecord(track, offset) {
  return { frame: track[offset], value: data.strings[track[offset + 1]] };
}

// cellAt returns what a node did in a frame.
function cellAt(node, frame) {
  const track = view.agent.nodes[node];
  return nodeRecord(track, recordAt(track, NODE_RECORD, frame));
}

const currentCells = () => view.nodes.map((_, node) => cellAt(node, view.frame));

// Scenarios

const OUTCOME_MARKS = { passed: "✓ ", failed: "✗ ", skipped: "– " };

function listRuns() {
  $("totals").textContent = totalsText();
  for (const note of data.notes) {
    make($("notes"), "pre", {}, note);
  }
  for (const run of data.runs) {
    run.button = make($("runs"), "button", { class: run.outcome, title: run.at });
    make(run.button, "b", {}, OUTCOME_MARKS[run.outcome]);
    run.button.append(run.name);
    make(run.button, "small", {}, run.verdict ?? fileAndLine(run.at));
    run.button.onclick = () => openRun(run);
  }
}

// fileAndLine drops a position's folder and column.
const fileAndLine = (position) => position.replace(/^.*[\\/]|:\d+$/g, "");

function totalsText() {
  const counts = new Map();
  for (const run of data.runs) {
    const word = run.verdict ?? run.outcome;
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  const totals = [...counts].map(([word, count]) => `${count} ${word}`);
  if (data.coverage) totals.push(`${data.coverage} covered`);
  return totals.join(", ") || "no runs to show";
}

function openRun(run) {
  const isRecorded = Boolean(run.agents);
  view.run?.button.removeAttribute("aria-current");
  run.button.setAttribute("aria-current", "true");
  view.run = run;
  view.nodes = [];

  $("name").textContent = run.name;
  $("at").textContent = run.at;
  $("note").textContent = run.note ?? "";
  $("note").hidden = !run.note;
  showFailure(run);
  listAgents(run.agents ?? []);
  for (const id of ["controls", "why-section", "halts-section", "vars-section"]) {
    $(id).hidden = !isRecorded;
  }
  $("coverage-picker").hidden = !data.coverage || !isRecorded;
  if (!isRecorded) {
    drawTree();
    return;
  }
  $("scrub").max = run.ticks.length - 1;
  goToFailure();
}

// showAgent draws the agent that the picker has, and its tree if that is another one.
function showAgent() {
  view.agent = view.run.agents[$("agent").selectedIndex];
  const nodes = data.trees[view.agent.tree];
  const isOtherTree = nodes !== view.nodes;
  view.nodes = nodes;
  $("vars-section").hidden = view.agent.vars.length === 0;
  sizeTimeline();
  if (!isOtherTree) return;
  view.node = 0;
  drawTree();
  zoomToFit();
}

function listAgents(agents) {
  $("agent").replaceChildren();
  for (const agent of agents) {
    make($("agent"), "option", {}, agent.name);
  }
  $("agent-picker").hidden = agents.length <= 1;
}

function showFailure({ failure, agents, line }) {
  $("failure-section").hidden = !failure;
  if (!failure) return;
  const agent = failure.agent && agents?.length > 1 ? `, agent ${failure.agent}` : "";
  $("message").textContent = failure.message;
  $("line").textContent = line?.replace(/\| +/, "| ") ?? "";
  $("failure").textContent = failure.text;
  $("account").open = !failure.step; // for a golden, only the full report has the diff
  $("to-failure").textContent = `Go to tick ${failure.tick}${agent}`;
  $("to-failure").hidden = !agents || !failure.tick;
}

// failureFrame is -1 if there is none. A step's failure ends the run, but a golden's may be anywhere.
function failureFrame() {
  const { failure, ticks } = view.run;
  if (!failure) return -1;
  return failure.step ? ticks.length - 1 : ticks.indexOf(failure.tick);
}

// goToFailure shows the agent and the frame that failed, or the first of each if none did.
// It selects the first node that was halted there, or else the last that was ticked.
function goToFailure() {
  const { agents, failure } = view.run;
  const failedAgent = agents.findIndex((agent) => agent.name === failure?.agent);
  $("agent").selectedIndex = Math.max(0, failedAgent);
  showAgent();
  view.frame = Math.max(0, failureFrame());
  const cells = currentCells();
  const firstHalted = cells.findIndex((cell) => cell.halt === 1);
  const lastTicked = cells.findLastIndex((cell) => cell.status !== NOT_TICKED);
  selectNode(firstHalted >= 0 ? firstHalted : lastTicked);
}

// The tree
//
// It grows to the right, so that a large one scrolls like a list. Sizes are in pixels.

const ROW_HEIGHT = 40;
const BOX_HEIGHT = 26;
const BOX_PADDING = 40; // the width of a box, apart from its text
const BOX_GAP = 28; // between a parent and its children
const TREE_MARGIN = 18;
const COVERAGE_NOTE_WIDTH = 150;
const ZOOM_STEP = 1.25;

function drawTree() {
  const svg = $("tree");
  svg.replaceChildren();
  const edges = make(svg, "g");
  view.boxes = measureBoxes();
  const rows = placeBoxes(view.boxes);
  view.boxes.forEach((box, node) => {
    if (box.parent) drawEdge(edges, box);
    drawBox(svg, box, node);
  });

  const leastWidth = data.coverage ? COVERAGE_NOTE_WIDTH : 0;
  let right = 0;
  for (const box of view.boxes) {
    right = Math.max(right, box.x + Math.max(box.width, leastWidth));
  }
  view.width = right + 2 * TREE_MARGIN;
  view.height = rows * ROW_HEIGHT + 2 * TREE_MARGIN;
  svg.setAttribute("viewBox", `0 0 ${view.width} ${view.height}`);
  zoomTo(1);
}

// measureBoxes returns a box for each node, with its text, width, parent and children.
function measureBoxes() {
  const ruler = $("timeline").getContext("2d");
  ruler.font = "13px system-ui, sans-serif";
  const boxes = [];
  for (const node of view.nodes) {
    const text = boxText(node);
    const parent = boxes[node.parent]; // a parent comes before its children
    const box = { text, width: ruler.measureText(text).width + BOX_PADDING, parent, children: [] };
    parent?.children.push(box);
    boxes.push(box);
  }
  return boxes;
}

function boxText(node) {
  const MAX_SETTINGS = 23;
  const MAX_CHARACTERS = 36;
  const showsSettings = node.settings && !node.role && node.settings.length <= MAX_SETTINGS;
  const text = showsSettings ? `${node.label}  ${node.settings}` : node.label;
  const characters = [...text];
  if (characters.length <= MAX_CHARACTERS) return text;
  return characters.slice(0, MAX_CHARACTERS - 1).join("") + "…";
}

// placeBoxes sets each box's x and y. Each leaf takes a row, and it returns the number of rows.
function placeBoxes(boxes) {
  let rows = 0;
  for (const box of boxes) {
    box.x = box.parent ? box.parent.x + box.parent.width + BOX_GAP : TREE_MARGIN;
    if (box.children.length === 0) {
      box.y = TREE_MARGIN + BOX_HEIGHT / 2 + ROW_HEIGHT * rows;
      rows++;
    }
  }
  // A parent is centred on its children, but stays near the first, so that it is in sight however many follow.
  const MAX_ROWS_BELOW_FIRST = 5;
  const parents = boxes.filter((box) => box.children.length > 0);
  for (const box of parents.reverse()) {
    const top = box.children[0].y;
    const bottom = box.children.at(-1).y;
    box.y = Math.min((top + bottom) / 2, top + MAX_ROWS_BELOW_FIRST * ROW_HEIGHT);
  }
  return rows;
}

function drawEdge(edges, box) {
  const { parent } = box;
  const path = `M${parent.x + parent.width} ${parent.y}h${BOX_GAP / 2}V${box.y}H${box.x}`;
  box.edge = make(edges, "path", { d: path });
}

function drawBox(svg, box, index) {
  const node = view.nodes[index];
  const top = -BOX_HEIGHT / 2;
  const cornerRadius = node.role === "condition" ? BOX_HEIGHT / 2 : 4;
  box.group = make(svg, "g", { role: "treeitem", transform: `translate(${box.x} ${box.y})` });
  make(box.group, "title", {}, `${node.title} ${node.settings ?? ""}`);
  make(box.group, "rect", { y: top, width: box.width, height: BOX_HEIGHT, rx: cornerRadius });
  box.glyph = make(box.group, "text", { class: "glyph", x: 10 });
  make(box.group, "text", { class: "label", x: 27 }, box.text);
  if (node.missing) {
    make(box.group, "text", { class: "gap", x: 4, y: BOX_HEIGHT / 2 + 7 }, "missing " + node.missing.join(", "));
  }
  const badge = make(box.group, "g", { class: "badge", transform: `translate(${box.width - 2} ${top + 2})` });
  make(badge, "circle", { r: 9 });
  box.halt = make(badge, "text");
  box.group.onclick = () => selectNode(index);
}

function zoomTo(zoom) {
  view.zoom = clamp(zoom, 0.1, 2);
  $("tree").setAttribute("width", view.width * view.zoom);
  $("tree").setAttribute("height", view.height * view.zoom);
}

// zoomToFit shows the whole tree, unless its text would be too small to read.
function zoomToFit() {
  const across = ($("canvas").clientWidth - 16) / view.width;
  const down = ($("canvas").clientHeight - 4) / view.height;
  zoomTo(clamp(Math.min(across, down), 0.85, 1.4));
}

function selectNode(node) {
  view.node = clamp(node, 0, view.nodes.length - 1);
  goTo(view.frame);
  view.boxes[view.node].group.scrollIntoView({ block: "nearest", inline: "nearest" });
}

// One frame

function goTo(frame) {
  view.frame = clamp(frame, 0, view.run.ticks.length - 1);
  $("scrub").value = view.frame;
  const moment = momentText(view.run.ticks[view.frame], view.run.times[view.frame]);
  $("moment").textContent = moment;
  $("scrub").setAttribute("aria-valuetext", moment);
  const cells = currentCells();
  cells.forEach(showCell);
  showWhy(cells);
  showHalts(cells);
  showVars();
  drawTimeline();
}

// momentText says when a frame is. A reset after tick n is recorded as tick -n-1.
function momentText(tick, ms) {
  const seconds = Number((ms / 1000).toFixed(6));
  const time = ms > 0 && ms < 1000 ? `${ms}ms` : `${seconds}s`;
  if (tick >= 0) return `tick ${tick} at ${time}`;
  const lastTick = -tick - 1;
  return lastTick === 0 ? "reset before the first tick" : `reset after tick ${lastTick} at ${time}`;
}

function showCell(cell, index) {
  const node = view.nodes[index];
  const box = view.boxes[index];
  const classes = ["node", `s${cell.status}`];
  if (cell.halt) classes.push("halted");
  if (node.missing) classes.push("uncovered");
  box.group.setAttribute("class", classes.join(" "));
  box.group.setAttribute("aria-selected", index === view.node);
  box.group.setAttribute("aria-label", `${node.label}: ${cell.halt ? "halted" : STATUS_WORDS[cell.status]}`);
  const walked = cell.status !== NOT_TICKED;
  box.edge?.setAttribute("class", walked ? "edge walked" : "edge");
  if (walked) box.edge?.parentNode.append(box.edge); // on top of the edges that it shares a stem with
  box.glyph.textContent = GLYPHS[cell.status];
  box.halt.textContent = cell.halt || "";
}

// reasonText is a node's reason, or its nearest ancestor's if it has none.
// In the recorded text, a node's index between NULs stands for that node's evidence.
function reasonText(cells, node) {
  while (!cells[node].reason) node = view.nodes[node].parent;
  const recorded = data.strings[cells[node].reason];
  return recorded.replace(/\0(\d+)\0/g, (_, quoted) => data.strings[cells[quoted].evidence]);
}

function showWhy(cells) {
  const node = view.nodes[view.node];
  $("why").textContent = `${node.title} ${reasonText(cells, view.node)}`;
  $("about").replaceChildren();
  const facts = {
    type: node.type,
    settings: node.settings,
    at: node.at,
    covered: node.seen?.join(", "),
    missing: node.missing?.join(", "),
  };
  for (const [name, value] of Object.entries(facts)) {
    if (!value) continue;
    make($("about"), "dt", {}, name);
    make($("about"), "dd", {}, value);
  }
}

function showHalts(cells) {
  const halted = view.nodes
    .map((node, i) => ({ node, place: cells[i].halt }))
    .filter(({ place }) => place > 0)
    .sort((a, b) => a.place - b.place);
  $("halts-section").hidden = halted.length === 0;
  $("halts").replaceChildren();
  for (const { node, place } of halted) {
    make($("halts"), "li", { value: place }, node.title);
  }
}

function showVars() {
  $("vars").replaceChildren();
  view.agent.varNames.forEach((name, i) => {
    const track = view.agent.vars[i];
    const offset = recordAt(track, VAR_RECORD, view.frame);
    const { frame, value } = varRecord(track, offset);
    const changed = offset > 0 && frame === view.frame;
    const text = changed ? `${varRecord(track, offset - VAR_RECORD).value} → ${value}` : value;
    const row = make($("vars"), "tr", changed ? { class: "changed" } : {});
    make(row, "td", {}, name);
    make(row, "td", {}, text);
  });
}

// nextChange returns the nearest frame at which a variable, or a node's status or halt, changes.
// Direction is 1 for later and -1 for earlier. If nothing changes, it returns that end of the run.
function nextChange(direction) {
  const comesBefore = (a, b) => (direction > 0 ? a < b : a > b);
  let nearest = direction > 0 ? view.run.ticks.length - 1 : 0;
  for (const track of view.agent.nodes) {
    let offset = recordAt(track, NODE_RECORD, view.frame);
    for (; offset >= 0 && offset < track.length; offset += direction * NODE_RECORD) {
      const { frame } = nodeRecord(track, offset);
      if (!comesBefore(frame, nearest)) break;
      if (comesBefore(view.frame, frame) && changesStatusOrHalt(track, offset)) nearest = frame;
    }
  }
  for (const track of view.agent.vars) {
    const frame = nextVarChange(track, direction);
    if (frame !== undefined && comesBefore(frame, nearest)) nearest = frame;
  }
  return nearest;
}

function changesStatusOrHalt(track, offset) {
  if (offset === 0) return true;
  const before = nodeRecord(track, offset - NODE_RECORD);
  const after = nodeRecord(track, offset);
  return after.status !== before.status || after.halt !== before.halt;
}

// nextVarChange returns the frame of a variable's nearest change in a direction, or undefined if there is none.
function nextVarChange(track, direction) {
  if (direction > 0) return track[recordAt(track, VAR_RECORD, view.frame) + VAR_RECORD];
  return track[recordAt(track, VAR_RECORD, view.frame - 1)];
}

// The timeline
//
// Below a lane of tick numbers, it has a lane for the root, the selected node, and the busiest actions and variables.
// It shows the part of the run around the current frame; the slider below it spans the whole run.

const LANE_HEIGHT = 16;
const LANE_LABEL_WIDTH = 130;
const MAX_NODE_LANES = 7;
const MAX_VAR_LANES = 3;
const MIN_FRAME_WIDTH = 14;

const isActionOrWait = (node) => node.role === "action" || node.type === "wait";

function nodeLaneCount() {
  const ROOT_AND_SELECTED = 2;
  const wanted = ROOT_AND_SELECTED + view.nodes.filter(isActionOrWait).length;
  return Math.min(MAX_NODE_LANES, view.nodes.length, wanted);
}

function sizeTimeline() {
  const varLaneCount = Math.min(MAX_VAR_LANES, view.agent.vars.length);
  const height = LANE_HEIGHT * (1 + nodeLaneCount() + varLaneCount);
  $("timeline").style.height = `${height}px`;
  $("timeline").width = Math.max(1, $("timeline").clientWidth * devicePixelRatio);
  $("timeline").height = height * devicePixelRatio;
}

// busiestFirst returns the indexes of some tracks, by how often each changes in a span of frames.
function busiestFirst(tracks, recordSize, { from, to }) {
  const activity = tracks.map((track) => recordAt(track, recordSize, to - 1) - recordAt(track, recordSize, from));
  return [...tracks.keys()].sort((a, b) => activity[b] - activity[a]);
}

// pickLanes returns the first few distinct candidates, in ascending order.
function pickLanes(candidates, count) {
  return [...new Set(candidates)].slice(0, count).sort((a, b) => a - b);
}

function nodeLanes(span) {
  const ROOT = 0;
  const nodes = busiestFirst(view.agent.nodes, NODE_RECORD, span);
  const actions = nodes.filter((node) => isActionOrWait(view.nodes[node]));
  return pickLanes([ROOT, view.node, ...actions, ...nodes], nodeLaneCount());
}

function varLanes(span) {
  return pickLanes(busiestFirst(view.agent.vars, VAR_RECORD, span), MAX_VAR_LANES);
}

// scrollTimeline moves the timeline if the current frame is out of sight.
// It returns the span of frames that the timeline shows, and the width of each.
function scrollTimeline() {
  const room = Math.max(MIN_FRAME_WIDTH, $("timeline").clientWidth - LANE_LABEL_WIDTH);
  const frames = view.run.ticks.length;
  const count = Math.min(frames, Math.floor(room / MIN_FRAME_WIDTH));
  let from = view.timelineStart;
  if (view.frame < from || view.frame >= from + count) from = view.frame - Math.floor(count / 2);
  from = clamp(from, 0, frames - count);
  view.timelineStart = from;
  return { from, to: from + count, frameWidth: room / count };
}

function readColours() {
  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);
  return {
    soft: colour("--soft"),
    accent: colour("--accent"),
    page: colour("--page"),
    ink: colour("--ink"),
    line: colour("--line"),
    halt: colour("--halt"),
    byStatus: ["--page", "--s1", "--s2", "--s3", "--s4"].map(colour),
  };
}

// TimelinePainter draws a span of frames on the timeline's canvas.
class TimelinePainter {
  constructor(canvas, span) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    this.span = span;
    this.colours = readColours();
  }

  clear() {
    this.pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.pen.clearRect(0, 0, this.canvas.width, this.canvas.height);
    this.pen.font = "11px system-ui, sans-serif";
  }

  // x returns the left edge of a frame.
  x(frame) {
    return LANE_LABEL_WIDTH + (frame - this.span.from) * this.span.frameWidth;
  }

  // fill colours a lane from one frame up to another.
  fill(colour, from, to, lane) {
    this.pen.fillStyle = colour;
    this.pen.fillRect(this.x(from), lane * LANE_HEIGHT + 1, (to - from) * this.span.frameWidth - 1, LANE_HEIGHT - 2);
  }

  write(text, colour, left, lane, maxWidth) {
    const BASELINE = 12;
    const shown = this.shorten(text, maxWidth);
    this.pen.fillStyle = colour;
    this.pen.fillText(shown, left, lane * LANE_HEIGHT + BASELINE);
  }

  // shorten cuts text to a width and ends it with an ellipsis. It returns "" if not one character fits.
  shorten(text, maxWidth) {
    const MAX_CHARACTERS = 60;
    const characters = [...text].slice(0, MAX_CHARACTERS);
    const fits = (candidate) => this.pen.measureText(candidate).width <= maxWidth;
    const whole = characters.join("");
    if (fits(whole)) return whole;
    for (let kept = characters.length - 2; kept > 0; kept--) {
      const shortened = characters.slice(0, kept).join("") + "…";
      if (fits(shortened)) return shortened;
    }
    return "";
  }

  label(text, colour, lane) {
    this.write(text, colour, 0, lane, LANE_LABEL_WIDTH - 8);
  }

  // tickLane numbers the ticks, as many as have room, and marks the one that failed.
  tickLane() {
    const MIN_SPACING = 44;
    const { from, to, frameWidth } = this.span;
    this.write("tick", this.colours.soft, 0, 0, LANE_LABEL_WIDTH);
    const failed = failureFrame();
    if (from <= failed && failed < to) {
      this.pen.globalAlpha = 0.3;
      this.fill(this.colours.byStatus[FAILURE], failed, failed + 1, 0);
      this.pen.globalAlpha = 1;
    }
    const stride = Math.ceil(MIN_SPACING / frameWidth);
    for (let frame = from; frame + stride <= to; frame += stride) {
      const tick = view.run.ticks[frame];
      this.write(tick < 0 ? "reset" : `${tick}`, this.colours.soft, this.x(frame) + 3, 0, 60);
    }
  }

  nodeLane(node, lane) {
    const { colours } = this;
    const haltNumbersFit = this.span.frameWidth > 22;
    this.label(view.nodes[node].label, node === view.node ? colours.accent : colours.soft, lane);
    for (let frame = this.span.from; frame < this.span.to; frame++) {
      const { status, halt } = cellAt(node, frame);
      const mark = (text, inset) => this.write(text, colours.page, this.x(frame) + inset, lane, 30);
      this.fill(halt ? colours.halt : colours.byStatus[status], frame, frame + 1, lane);
      if (halt && haltNumbersFit) mark(`H${halt}`, 3);
      else if (halt) mark("H", 2);
      else if (status !== NOT_TICKED) mark(GLYPHS[status], 3);
    }
  }

  varLane(variable, lane) {
    const { from, to, frameWidth } = this.span;
    const track = view.agent.vars[variable];
    this.label(`${view.agent.varNames[variable]} =`, this.colours.soft, lane);
    for (let offset = recordAt(track, VAR_RECORD, from); offset < track.length; offset += VAR_RECORD) {
      const { frame, value } = varRecord(track, offset);
      if (frame >= to) break;
      const nextFrame = track[offset + VAR_RECORD] ?? to;
      const start = Math.max(from, frame);
      const end = Math.min(to, nextFrame);
      this.fill(this.colours.line, start, end, lane);
      this.write(value, this.colours.ink, this.x(start) + 3, lane, (end - start) * frameWidth - 5);
    }
  }

  outlineFrame(frame) {
    this.pen.strokeStyle = this.colours.accent;
    this.pen.lineWidth = 2;
    const height = this.canvas.clientHeight - LANE_HEIGHT - 1;
    this.pen.strokeRect(this.x(frame), LANE_HEIGHT, this.span.frameWidth - 1, height);
  }
}

function drawTimeline() {
  const canvas = $("timeline");
  const span = scrollTimeline();
  const painter = new TimelinePainter(canvas, span);
  painter.clear();
  painter.tickLane();
  nodeLanes(span).forEach((node, i) => painter.nodeLane(node, 1 + i));
  const vars = varLanes(span);
  const firstVarLane = canvas.clientHeight / LANE_HEIGHT - vars.length;
  vars.forEach((variable, i) => painter.varLane(variable, firstVarLane + i));
  painter.outlineFrame(view.frame);
}

// Input

// isForBrowser reports whether a key press is a shortcut, or belongs to the control that has the focus.
function isForBrowser(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return true;
  if (event.target.matches("#search, #jump")) return true;
  return event.target.matches("select") && /Up|Down/.test(event.key);
}

function onKey(event) {
  if (!view.run?.agents || isForBrowser(event)) return;
  const stride = event.shiftKey ? 10 : 1;
  const actions = {
    ArrowRight: () => goTo(view.frame + stride),
    ArrowLeft: () => goTo(view.frame - stride),
    ArrowDown: () => selectNode(view.node + stride),
    ArrowUp: () => selectNode(view.node - stride),
    Home: () => goTo(0),
    End: () => goTo(Infinity),
    n: () => goTo(nextChange(1)),
    p: () => goTo(nextChange(-1)),
    "+": () => zoomTo(view.zoom * ZOOM_STEP),
    "=": () => zoomTo(view.zoom * ZOOM_STEP),
    "-": () => zoomTo(view.zoom / ZOOM_STEP),
  };
  const action = actions[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

function scrubWithPointer(event) {
  if (!event.buttons || event.offsetX < LANE_LABEL_WIDTH) return;
  const { from, to, frameWidth } = scrollTimeline();
  const frame = from + Math.floor((event.offsetX - LANE_LABEL_WIDTH) / frameWidth);
  goTo(Math.min(to - 1, frame));
}

function jumpToTypedTick() {
  const typed = $("jump").value;
  if (typed) {
    const frame = view.run.ticks.findIndex((tick) => tick >= Number(typed));
    goTo(frame < 0 ? Infinity : frame);
  }
  $("jump").value = "";
  $("jump").blur();
}

function switchAgent() {
  showAgent();
  selectNode(view.node);
}

function filterRuns() {
  const wanted = $("search").value.toLowerCase();
  for (const run of data.runs) {
    const text = `${run.name} ${run.at}`.toLowerCase();
    run.button.hidden = !text.includes(wanted);
  }
}

function redraw() {
  if (!view.run?.agents) return;
  sizeTimeline();
  selectNode(view.node);
}

document.addEventListener("keydown", onKey);
window.addEventListener("resize", redraw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
$("timeline").onpointerdown = scrubWithPointer;
$("timeline").onpointermove = scrubWithPointer;
$("scrub").oninput = () => goTo(Number($("scrub").value));
$("jump").onchange = jumpToTypedTick;
$("back").onclick = () => goTo(view.frame - 1);
$("forward").onclick = () => goTo(view.frame + 1);
$("to-failure").onclick = goToFailure;
$("coverage").onchange = () => $("tree").classList.toggle("covering", $("coverage").checked);
$("agent").onchange = switchAgent;
$("search").oninput = filterRuns;

listRuns();
if (data.runs.length > 0) openRun(data.runs[0]);
else document.querySelector("main").hidden = true;
