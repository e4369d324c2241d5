// The place is all that the address holds, so a reload, Back and a copied link lead to the same view.
// Only go and the browser change it, and render then draws it.

// A place with no run is the list of problems. A node of null means the one that the tick is about.
let place = { run: null, agent: null, frame: 0, node: null, pins: [], coverage: false };

// openingOf returns where a run opens: at what it is about, or else at its start.
function openingOf(run) {
  const agents = run?.agents ?? [];
  const failed = agents.find(({ name }) => name === run.failure?.agent);
  const agent = failed ?? agents.find(({ tree }) => tree === run.subject?.tree) ?? agents[0] ?? null;
  return { run, agent, frame: openingFrame(run), node: run?.subject?.node ?? null };
}

// A proof has a run only to show that something is possible, and that run ends when it comes true.
function openingFrame(run) {
  if (!hasFrames(run)) return 0;
  return run.verdict === "proved" ? run.ticks.length - 1 : Math.max(0, failureFrame(run));
}

const runsNamed = (file, name) => data.runs.filter((run) => run.name === name && fileOf(run.at) === file);

// firstPlace puts any problem first. Only a failure comes before a mere warning.
function firstPlace() {
  const first = data.runs[0] ?? null;
  const has = (...levels) => data.problems.some(({ level }) => levels.includes(level));
  const showsProblems = has("gate", "error") || (has("warning") && first?.outcome !== "failed");
  return { ...openingOf(showsProblems ? null : first), pins: [], coverage: false };
}

// addressOf names a run and an agent, so that a link outlives a new page of the same scenarios.
function addressOf({ run, agent, frame, node, pins, coverage }) {
  const parts = new URLSearchParams(run ? { file: fileOf(run.at), run: run.name } : { problems: 1 });
  if (run?.nth > 1) parts.set("nth", run.nth);
  if (run?.agents?.length > 1) parts.set("agent", agent.name);
  if (hasFrames(run)) {
    const tick = tickOf(run, frame);
    const resets = frame - run.ticks.indexOf(tick);
    parts.set("tick", tick);
    if (resets > 0) parts.set("reset", resets);
  }
  if (node !== null) parts.set("node", node);
  for (const pin of pins) parts.append("pin", pin);
  if (coverage) parts.set("coverage", 1);
  return `#${parts}`;
}

function placeOf(address) {
  const parts = new URLSearchParams(address.slice(1));
  const whole = (name) => Math.trunc(Number(parts.get(name))) || 0;
  const namesakes = runsNamed(parts.get("file"), parts.get("run"));
  const run = namesakes[whole("nth") - 1] ?? namesakes[0];
  if (!run && !parts.has("problems")) return firstPlace();
  const found = { ...openingOf(run ?? null), pins: parts.getAll("pin"), coverage: parts.has("coverage") };
  found.agent = run?.agents?.find(({ name }) => name === parts.get("agent")) ?? found.agent;
  if (hasFrames(run) && parts.has("tick")) {
    found.frame = (whole("tick") > 0 ? frameOfTick(run, whole("tick")) : -1) + whole("reset");
  }
  if (parts.has("node")) found.node = whole("node");
  return withinBounds(found);
}

function withinBounds(wanted) {
  const lastFrame = (wanted.run?.ticks?.length ?? 0) - 1;
  const nodes = data.trees[wanted.agent?.tree];
  const node = nodes && wanted.node !== null ? clamp(wanted.node, 0, nodes.length - 1) : null;
  return { ...wanted, frame: clamp(wanted.frame, 0, lastFrame), node };
}

// go makes a step that Back undoes, as for a click on a scenario or a node.
function go(changes) {
  writeAddress();
  place = withinBounds({ ...place, ...changes });
  if (addressOf(place) !== location.hash) history.pushState(null, "", addressOf(place));
  render();
}

// slide makes a step that Back passes over, as for a tick.
// Browsers refuse an address that changes too often, so in a burst of steps it may lag a little.
function slide(changes) {
  const PAUSE = 100;
  place = withinBounds({ ...place, ...changes });
  render();
  if (addressTimer) return;
  writeAddress();
  addressTimer = setTimeout(() => {
    addressTimer = 0;
    writeAddress();
  }, PAUSE);
}

let addressTimer = 0;

function writeAddress() {
  if (addressOf(place) !== location.hash) history.replaceState(null, "", addressOf(place));
}

function readAddress() {
  place = placeOf(location.hash);
  render();
}

// linkTo makes an anchor lead to a place. The browser still opens it in another tab, or copies it.
function linkTo(anchor, changes, afterwards = () => {}) {
  anchor.href = addressOf({ ...place, pins: [], ...changes });
  anchor.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(changes);
    afterwards();
  };
}
