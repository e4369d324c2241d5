// Drawing the place. Every control gets its value from it, so none can disagree with the page.

// drawn is the place that was drawn last.
let drawn = {};

// currentView works out what the place's frame has.
function currentView() {
  const { agent, frame } = place;
  const cells = [];
  const cell = (node) => (cells[node] ??= cellAt(agent, node, frame));
  const events = eventsAt(agent, frame);
  const halts = new Map(); // by node: its places among the halts
  for (const { node, halt } of events) {
    if (halt) halts.set(node, [...(halts.get(node) ?? []), halt]);
  }
  const runningLeaf = outline.nodes.findLastIndex(({ children }, node) => {
    return cell(node).status === RUNNING && !cell(node).halt && children.length === 0;
  });
  const lastAnswer = events.findLast(({ kind }) => kind < HALT_EVENT)?.node;
  const busiest = runningLeaf >= 0 ? runningLeaf : (lastAnswer ?? 0);
  const firstHalted = halts.keys().next().value;
  return { cell, events, halts, busiest, selected: place.node ?? firstHalted ?? busiest };
}

function render() {
  const { run, agent } = place;
  if (run !== drawn.run) openRun(run);
  $("coverage").checked = place.coverage;
  if (agent) {
    $("agent").selectedIndex = run.agents.indexOf(agent);
    if (data.trees[agent.tree] !== outline.nodes) openTree(data.trees[agent.tree]);
    renderFrame();
  }
  drawn = place;
}

function openRun(run) {
  const hasTree = Boolean(run?.agents);
  markOpenRun();
  $("name").textContent = run ? run.name : problemsText() || "Nothing to show";
  showText("at", run?.at);
  $("problems").hidden = Boolean(run);
  $("banner").hidden = !run;
  if (run) showBanner(run);
  $("agent").replaceChildren();
  for (const { name } of run?.agents ?? []) make($("agent"), "option", {}, name);
  $("agent-picker").hidden = !(run?.agents?.length > 1);
  $("coverage-picker").hidden = !data.coverage || !hasTree;
  $("tree-section").hidden = !hasTree;
  document.querySelector("aside").hidden = !hasTree;
  $("controls").hidden = !hasFrames(run);
  document.body.classList.toggle("still", !hasFrames(run));
}

function renderFrame() {
  const view = currentView();
  showTree(view);
  showGaps();
  showWhy(view);
  showEvents(view);
  showVars(view);
  showAbout(view);
  if (hasFrames(place.run)) {
    showControls();
    showTimeline(view);
  }
  const hasOtherNode = place.node !== null && place.node !== drawn.node;
  const hasOtherFrame = place.run !== drawn.run || place.agent !== drawn.agent || place.frame !== drawn.frame;
  if (hasOtherFrame && (place.node === null || place.run !== drawn.run)) reveal(view.selected);
  if (hasOtherFrame && $("follow").checked && hasFrames(place.run)) reveal(view.busiest);
  if (hasOtherNode) reveal(view.selected);
}

function showControls() {
  const { run, frame } = place;
  const moment = momentText(run, frame);
  $("moment").textContent = moment;
  $("scrub").max = run.ticks.length - 1;
  $("scrub").value = frame;
  $("scrub").setAttribute("aria-valuetext", moment);
  $("jump").min = Math.max(1, tickOf(run, 0));
  $("jump").max = tickOf(run, run.ticks.length - 1);
  $("jump").value = tickOf(run, frame);
}

function momentText(run, frame) {
  const tick = tickOf(run, frame);
  const when = `tick ${tick} at ${timeText(run.times[frame])}`;
  if (run.ticks[frame] >= 0) return when;
  return `${resetWord(run, frame)} ${tick === 0 ? "before the first tick" : `after ${when}`}`;
}

// timeText writes a time as Go does, as in "300ms", "1.5s" and "3h12m0s".
function timeText(ms) {
  const MINUTE = 60_000;
  const HOUR = 60 * MINUTE;
  if (ms > 0 && ms < 1000) return `${ms}ms`;
  const hours = ms >= HOUR ? `${Math.floor(ms / HOUR)}h` : "";
  const minutes = ms >= MINUTE ? `${Math.floor((ms % HOUR) / MINUTE)}m` : "";
  return `${hours}${minutes}${Number(((ms % MINUTE) / 1000).toFixed(6))}s`;
}
