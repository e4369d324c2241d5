// The page's data, which pagedata.go and package history write.
//
// A track is a flat list of records. Each record begins with a frame, and applies until the next record's frame.

const data = JSON.parse($("data").textContent);

// These are indexed by status.
const GLYPHS = ["·", "✓", "✗", "▸", "–"];
const STATUS_WORDS = ["not ticked", "success", "failure", "running", "skipped"];
const NOT_TICKED = 0;
const FAILURE = 2;
const RUNNING = 3;

// The kinds of event, beside the statuses.
const HALT_EVENT = 5;
const INPUT_EVENT = 7;
const EFFECT_EVENT = 8;
const NOT_A_WRITE = -2;

const NODE_RECORD = 6; // frame, status, place among the halts, reason, evidence, earlier status
const VAR_RECORD = 2; // frame, value
const EVENTS_RECORD = 3; // frame, events, values
const EVENT_SIZE = 5; // kind, node, text, variable, place among the halts

// Each node gets its children, its depth, and one past the index of its last descendant.
for (const nodes of data.trees) {
  nodes.forEach((node, index) => {
    const parent = nodes[node.parent];
    node.children = [];
    node.depth = parent ? parent.depth + 1 : 0;
    parent?.children.push(index);
  });
  for (let index = nodes.length - 1; index >= 0; index--) {
    nodes[index].end = nodes[nodes[index].children.at(-1)]?.end ?? index + 1;
  }
}

// Each run gets its place, from 1, among those with its file and its name.
for (const namesakes of Map.groupBy(data.runs, ({ at, name }) => `${fileOf(at)}\n${name}`).values()) {
  namesakes.forEach((run, i) => (run.nth = i + 1));
}

const hasFrames = (run) => run?.ticks?.length > 0;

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

const IDLE_CELL = { status: NOT_TICKED, halt: 0, reason: 0, evidence: 0, earlier: NOT_TICKED };

function nodeRecord(track, offset) {
  const [frame, status, halt, reason, evidence, earlier] = track.slice(offset, offset + NODE_RECORD);
  return { frame, status, halt, reason, evidence, earlier };
}

// cellAt returns what a node did in a frame. In a run with no frames it has no track.
function cellAt(agent, node, frame) {
  const track = agent.nodes[node];
  return track ? nodeRecord(track, recordAt(track, NODE_RECORD, frame)) : IDLE_CELL;
}

const isTouched = (cell) => cell.status !== NOT_TICKED || cell.halt > 0;

function valueAt(agent, variable, frame) {
  const track = agent.vars[variable];
  return data.strings[track[recordAt(track, VAR_RECORD, frame) + 1]];
}

function eventsAt(agent, frame) {
  if (!agent.events) return [];
  const offset = recordAt(agent.events, EVENTS_RECORD, frame);
  const list = data.lists[agent.events[offset + 1]];
  const values = [...data.lists[agent.events[offset + 2]]];
  const events = [];
  for (let at = 0; at < list.length; at += EVENT_SIZE) {
    const [kind, node, text, variable, halt] = list.slice(at, at + EVENT_SIZE);
    const value = variable === NOT_A_WRITE ? "" : data.strings[values.shift()];
    events.push({ kind, node, text: data.strings[text], variable, value, halt });
  }
  return events;
}

// nextChange returns the nearest frame at which a node's status or halt changes.
// Direction is 1 for later and -1 for earlier. If nothing changes, it returns that end of the run.
function nextChange({ run, agent, frame }, direction) {
  const comesBefore = (a, b) => (direction > 0 ? a < b : a > b);
  let nearest = direction > 0 ? run.ticks.length - 1 : 0;
  for (const track of agent.nodes) {
    let offset = recordAt(track, NODE_RECORD, frame);
    for (; offset >= 0 && offset < track.length; offset += direction * NODE_RECORD) {
      if (!comesBefore(track[offset], nearest)) break;
      if (comesBefore(frame, track[offset]) && changesStatusOrHalt(track, offset)) nearest = track[offset];
    }
  }
  return nearest;
}

function changesStatusOrHalt(track, offset) {
  if (offset === 0) return true;
  const before = nodeRecord(track, offset - NODE_RECORD);
  const after = nodeRecord(track, offset);
  return after.status !== before.status || after.halt !== before.halt || after.earlier !== before.earlier;
}

// tickOf returns the tick of a frame. A reset after tick n is recorded as -n-1.
const tickOf = (run, frame) => (run.ticks[frame] < 0 ? -run.ticks[frame] - 1 : run.ticks[frame]);

const resetWord = (run, frame) => (run.halts?.includes(frame) ? "halt" : "reset");

// frameOfTick returns the frame of a tick, or the nearest one that was recorded.
function frameOfTick(run, tick) {
  const frame = run.ticks.findIndex((other) => other >= tick);
  return frame < 0 ? run.ticks.length - 1 : frame;
}

// failureFrame is -1 if there is none. A step's failure ends the run, but a golden's may be anywhere.
function failureFrame({ failure, ticks }) {
  if (!failure || !ticks) return -1;
  return failure.step ? ticks.length - 1 : ticks.indexOf(failure.tick);
}

// nodePlaces has, by position, the first run and agent whose tree has a node there.
const nodePlaces = new Map();
{
  const seenTrees = new Set();
  for (const run of data.runs) {
    for (const agent of run.agents ?? []) {
      if (seenTrees.has(agent.tree)) continue;
      seenTrees.add(agent.tree);
      data.trees[agent.tree].forEach(({ at }, node) => {
        if (!nodePlaces.has(at)) nodePlaces.set(at, { run, agent, node });
      });
    }
  }
}
