"use strict";
// The data is written by history.go and html.go. Users' text only ever goes into textContent.
const data = JSON.parse(document.getElementById("data").textContent);
const $ = (id) => document.getElementById(id);
const GLYPHS = ["·", "✓", "✗", "▸", "–"];
const WORDS = ["not ticked", "success", "failure", "running", "skipped"];
const NODE_RECORD = 5; // frame, status, place among the halts, why, basis
const VAR_RECORD = 2; // frame, value
const view = { run: null, agent: null, nodes: [], boxes: [], frame: 0, from: 0, node: 0, zoom: 1, width: 0, height: 0 };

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
  return { status: track[at + 1], halt: track[at + 2], why: track[at + 3], basis: track[at + 4] };
}

// Scenarios

function listRuns() {
  const counts = new Map();
  for (const run of data.runs) counts.set(run.verdict ?? run.outcome, (counts.get(run.verdict ?? run.outcome) ?? 0) + 1);
  const totals = [...counts].map(([word, count]) => `${count} ${word}`);
  $("totals").textContent = [...totals, ...(data.coverage ? [`${data.coverage} covered`] : [])].join(", ") || "no runs to show";
  for (const note of data.notes) make($("notes"), "pre", {}, note);
  for (const run of data.runs) {
    run.button = make($("runs"), "button", { class: run.outcome, title: run.at });
    make(run.button, "b", {}, { passed: "✓ ", failed: "✗ ", skipped: "– " }[run.outcome]);
    run.button.append(run.name);
    make(run.button, "small", {}, run.verdict ?? run.at.replace(/^.*[\\/]|:\d+$/g, ""));
    run.button.onclick = () => openRun(run);
  }
}

function openRun(run) {
  view.run?.button.removeAttribute("aria-current");
  run.button.setAttribute("aria-current", "true");
  Object.assign(view, { run, nodes: run.agents ? data.trees[run.tree] : [], node: 0 });
  $("name").textContent = run.name;
  $("at").textContent = run.at;
  $("note").textContent = run.note ?? "";
  $("note").hidden = !run.note;
  showFailure(run);
  $("agent").replaceChildren();
  for (const agent of run.agents ?? []) make($("agent"), "option", {}, agent.name);
  $("agent-picker").hidden = !(run.agents?.length > 1);
  for (const id of ["controls", "why-section", "halts-section", "vars-section"]) $(id).hidden = !run.agents;
  $("coverage-picker").hidden = !data.coverage || !run.agents;
  drawTree();
  if (!run.agents) return;
  $("scrub").max = run.ticks.length - 1;
  $("vars-section").hidden = run.vars.length === 0;
  sizeTimeline();
  zoomTo(Math.max(0.85, Math.min(1.4, ($("canvas").clientWidth - 16) / view.width, ($("canvas").clientHeight - 4) / view.height)));
  goToFailure();
}

function showFailure({ failure, agents, line }) {
  $("failure-section").hidden = !failure;
  if (!failure) return;
  const agent = failure.agent && agents?.length > 1 ? `, agent ${failure.agent}` : "";
  $("message").textContent = failure.message;
  $("line").textContent = line?.replace(/\| +/, "| ") ?? "";
  $("failure").textContent = failure.text;
  $("account").open = !failure.step; // a golden's diff is the news
  $("to-failure").textContent = `Go to tick ${failure.tick}${agent}`;
  $("to-failure").hidden = !agents || !failure.tick;
}

// failureFrame is -1 if there is none. A step's failure ends the run, but a golden's may be anywhere.
function failureFrame() {
  const { failure, ticks } = view.run;
  return !failure ? -1 : failure.step ? ticks.length - 1 : ticks.indexOf(failure.tick);
}

// goToFailure goes to the start of a run that has none.
function goToFailure() {
  const { run } = view;
  const { failure } = run;
  $("agent").selectedIndex = Math.max(0, run.agents.findIndex((agent) => agent.name === failure?.agent));
  view.agent = run.agents[$("agent").selectedIndex];
  view.frame = Math.max(0, failureFrame());
  const cells = view.nodes.map((_, node) => cellAt(node, view.frame));
  const halted = cells.findIndex((cell) => cell.halt === 1);
  selectNode(halted >= 0 ? halted : Math.max(0, cells.findLastIndex((cell) => cell.status !== 0)));
}

// The tree grows to the right, so that a large one scrolls like a list.

function drawTree() {
  const ROW = 40, HEIGHT = 26, GAP = 28, MARGIN = 18;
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
    if (node.missing) make(box.group, "text", { class: "gap", x: 4, y: HEIGHT / 2 + 7 }, "missing " + node.missing.join(", "));
    const badge = make(box.group, "g", { class: "badge", transform: `translate(${box.width - 2} ${-HEIGHT / 2 + 2})` });
    make(badge, "circle", { r: 9 });
    box.halt = make(badge, "text");
    box.group.onclick = () => selectNode(i);
  });
  const width = boxes.reduce((most, box) => Math.max(most, box.x + Math.max(box.width, data.coverage ? 150 : 0)), 0) + 2 * MARGIN;
  Object.assign(view, { boxes, width, height: rows * ROW + 2 * MARGIN });
  svg.setAttribute("viewBox", `0 0 ${view.width} ${view.height}`);
  zoomTo(1);
}

function zoomTo(zoom) {
  view.zoom = Math.min(2, Math.max(0.1, zoom));
  $("tree").setAttribute("width", view.width * view.zoom);
  $("tree").setAttribute("height", view.height * view.zoom);
}

function selectNode(node) {
  view.node = Math.min(view.nodes.length - 1, Math.max(0, node));
  goTo(view.frame);
  view.boxes[view.node].group.scrollIntoView({ block: "nearest", inline: "nearest" });
}

// One frame

function goTo(frame) {
  const { run } = view;
  view.frame = $("scrub").value = Math.min(run.ticks.length - 1, Math.max(0, frame));
  const tick = run.ticks[view.frame];
  const ms = run.times[view.frame];
  const time = ms > 0 && ms < 1000 ? `${ms}ms` : `${+(ms / 1000).toFixed(6)}s`;
  const moment = tick === -1 ? "reset before the first tick" : `${tick < 0 ? `reset after tick ${-tick - 1}` : `tick ${tick}`} at ${time}`;
  $("moment").textContent = moment;
  $("scrub").setAttribute("aria-valuetext", moment);
  const cells = view.nodes.map((_, node) => cellAt(node, view.frame));
  cells.forEach((cell, i) => {
    const box = view.boxes[i];
    box.group.setAttribute("class", `node s${cell.status}${cell.halt ? " halted" : ""}${view.nodes[i].missing ? " uncovered" : ""}`);
    box.group.setAttribute("aria-selected", i === view.node);
    box.group.setAttribute("aria-label", `${view.nodes[i].label}: ${cell.halt ? "halted" : WORDS[cell.status]}`);
    box.edge?.setAttribute("class", cell.status ? "edge walked" : "edge");
    if (cell.status) box.edge?.parentNode.append(box.edge); // on top of the edges that it shares a stem with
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
  const fate = data.strings[cells[source].why].replace(/\0(\d+)\0/g, (_, quoted) => data.strings[cells[quoted].basis]);
  $("why").textContent = `${node.title} ${fate}`;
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

// nextChange returns the nearest frame, in a direction, at which a variable or some node's status or halt changes.
function nextChange(direction) {
  let nearest = direction > 0 ? view.run.ticks.length - 1 : 0;
  for (const track of view.agent.nodes) {
    for (let at = recordAt(track, NODE_RECORD, view.frame); at >= 0 && at < track.length; at += direction * NODE_RECORD) {
      if ((track[at] - nearest) * direction >= 0) break;
      const changes = track[at + 1] !== track[at + 1 - NODE_RECORD] || track[at + 2] !== track[at + 2 - NODE_RECORD];
      if (changes && (track[at] - view.frame) * direction > 0) nearest = track[at];
    }
  }
  for (const track of view.agent.vars) {
    const at = recordAt(track, VAR_RECORD, direction > 0 ? view.frame : view.frame - 1);
    const frame = track[direction > 0 ? at + VAR_RECORD : at];
    if ((frame - nearest) * direction < 0) nearest = frame;
  }
  return nearest;
}

// The timeline has a lane for the root, the selected node, and the busiest actions and variables.
// It shows the stretch of the run around the current frame; the slider below it spans the whole run.

const LANE = 16, LANE_LABEL = 130, NODE_LANES = 7, VAR_LANES = 3, NARROWEST_FRAME = 14;
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);

const acts = (node) => view.nodes[node].role === "action" || view.nodes[node].type === "wait";
const nodeLanes = () => Math.min(NODE_LANES, view.nodes.length, 2 + view.nodes.filter((_, i) => acts(i)).length);

function sizeTimeline() {
  const height = LANE * (1 + nodeLanes() + Math.min(VAR_LANES, view.run.vars.length));
  $("timeline").style.height = `${height}px`;
  $("timeline").width = Math.max(1, $("timeline").clientWidth * devicePixelRatio);
  $("timeline").height = height * devicePixelRatio;
}

function pickLanes(from, to) {
  const busiest = (tracks, size) => {
    const records = tracks.map((track) => recordAt(track, size, to - 1) - recordAt(track, size, from));
    return tracks.map((_, i) => i).sort((a, b) => records[b] - records[a]);
  };
  const nodes = busiest(view.agent.nodes, NODE_RECORD);
  const inOrder = (all, most) => [...new Set(all)].slice(0, most).sort((a, b) => a - b);
  return { nodes: inOrder([0, view.node, ...nodes.filter(acts), ...nodes], nodeLanes()), vars: inOrder(busiest(view.agent.vars, VAR_RECORD), VAR_LANES) };
}

// stretch returns the frames that the timeline shows, and the width of each. It moves only to keep the current one in sight.
function stretch() {
  const room = Math.max(NARROWEST_FRAME, $("timeline").clientWidth - LANE_LABEL);
  const frames = view.run.ticks.length;
  const count = Math.min(frames, Math.floor(room / NARROWEST_FRAME));
  if (view.frame < view.from || view.frame >= view.from + count) view.from = view.frame - (count >> 1);
  view.from = Math.max(0, Math.min(frames - count, view.from));
  return { from: view.from, to: view.from + count, step: room / count };
}

function drawTimeline() {
  const canvas = $("timeline");
  const pen = canvas.getContext("2d");
  const { from, to, step } = stretch();
  const [soft, accent, paper, ink, line, haltTone] = ["--soft", "--accent", "--page", "--ink", "--line", "--halt"].map(colour);
  const tones = [null, ...["--s1", "--s2", "--s3", "--s4"].map(colour)];
  const x = (frame) => LANE_LABEL + (frame - from) * step;
  const write = (text, tone, left, lane, room) => {
    const characters = [...text].slice(0, 60);
    while (characters.length && pen.measureText(characters.join("")).width > room) characters.splice(-2, 2, ...(characters.length > 2 ? "…" : ""));
    pen.fillStyle = tone;
    pen.fillText(characters.join(""), left, lane * LANE + 12);
  };
  const fill = (tone, first, end, lane) => {
    pen.fillStyle = tone;
    pen.fillRect(x(first), lane * LANE + 1, (end - first) * step - 1, LANE - 2);
  };
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.font = "11px system-ui, sans-serif";

  write("tick", soft, 0, 0, LANE_LABEL);
  if (failureFrame() >= from && failureFrame() < to) {
    pen.globalAlpha = 0.3;
    fill(tones[2], failureFrame(), failureFrame() + 1, 0);
    pen.globalAlpha = 1;
  }
  const stride = Math.ceil(44 / step);
  for (let frame = from; frame + stride <= to; frame += stride) {
    write(view.run.ticks[frame] < 0 ? "reset" : `${view.run.ticks[frame]}`, soft, x(frame) + 3, 0, 60);
  }
  const { nodes, vars } = pickLanes(from, to);
  nodes.forEach((node, i) => {
    write(view.nodes[node].label, node === view.node ? accent : soft, 0, i + 1, LANE_LABEL - 8);
    for (let frame = from; frame < to; frame++) {
      const { status, halt } = cellAt(node, frame);
      fill(halt ? haltTone : tones[status] ?? paper, frame, frame + 1, i + 1);
      if (halt) write(step > 22 ? `H${halt}` : "H", paper, x(frame) + (step > 22 ? 3 : 2), i + 1, 30);
      else if (status) write(GLYPHS[status], paper, x(frame) + 3, i + 1, 30);
    }
  });
  vars.forEach((variable, i) => {
    const [track, lane] = [view.agent.vars[variable], canvas.clientHeight / LANE - vars.length + i];
    write(`${view.run.vars[variable]} =`, soft, 0, lane, LANE_LABEL - 8);
    for (let at = recordAt(track, VAR_RECORD, from); track[at] < to; at += VAR_RECORD) {
      const [first, end] = [Math.max(from, track[at]), Math.min(to, track[at + VAR_RECORD] ?? to)];
      fill(line, first, end, lane);
      write(data.strings[track[at + 1]], ink, x(first) + 3, lane, (end - first) * step - 5);
    }
  });
  pen.strokeStyle = accent;
  pen.lineWidth = 2;
  pen.strokeRect(x(view.frame), LANE, step - 1, canvas.clientHeight - LANE - 1);
}

// Input

function onKey(event) {
  if (!view.run?.agents || event.target.matches("#search, #jump") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("select") && /Up|Down/.test(event.key)) return;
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
    "=": () => zoomTo(view.zoom * 1.25),
    "-": () => zoomTo(view.zoom / 1.25),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

function scrubWithPointer(event) {
  if (!event.buttons || event.offsetX < LANE_LABEL) return;
  const { from, to, step } = stretch();
  goTo(Math.min(to - 1, from + Math.floor((event.offsetX - LANE_LABEL) / step)));
}

function redraw() {
  if (!view.run?.agents) return;
  sizeTimeline();
  selectNode(view.node);
}

document.addEventListener("keydown", onKey);
window.addEventListener("resize", redraw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
$("timeline").onpointerdown = $("timeline").onpointermove = scrubWithPointer;
$("scrub").oninput = () => goTo(+$("scrub").value);
$("jump").onchange = () => {
  const frame = view.run.ticks.findIndex((tick) => tick >= +$("jump").value);
  if ($("jump").value) goTo(frame < 0 ? Infinity : frame);
  $("jump").value = "";
  $("jump").blur();
};
$("back").onclick = () => goTo(view.frame - 1);
$("forward").onclick = () => goTo(view.frame + 1);
$("to-failure").onclick = goToFailure;
$("coverage").onchange = () => $("tree").classList.toggle("covering", $("coverage").checked);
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
