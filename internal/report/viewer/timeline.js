// The timeline. Below a lane of tick numbers, it has lanes for the root, the selected node and the busiest actions,
// and for the pinned or else the busiest variables. It shows the frames around the current one.

const LANE_HEIGHT = 16;
const LANE_LABEL_WIDTH = 150;
const MIN_FRAME_WIDTH = 14;
const MAX_FRAME_WIDTH = 90;
const MAX_PINS = 8;

const timeline = {
  span: { from: 0, to: 0, frameWidth: 0 },
  lanes: [], // each has a node or a variable
};

const isActionOrWait = (node) => node.role === "action" || node.role === "wait";

// spanAround keeps the span as it is, unless the current frame is out of sight.
function spanAround() {
  const room = Math.max(MIN_FRAME_WIDTH, $("timeline").clientWidth - LANE_LABEL_WIDTH);
  const frames = place.run.ticks.length;
  const count = Math.min(frames, Math.floor(room / MIN_FRAME_WIDTH));
  let { from } = timeline.span;
  if (place.frame < from || place.frame >= from + count) from = place.frame - Math.floor(count / 2);
  from = clamp(from, 0, frames - count);
  return { from, to: from + count, frameWidth: Math.min(MAX_FRAME_WIDTH, room / count) };
}

// busiestFirst returns the indexes of some tracks, by how often each has a change that counts in the span.
function busiestFirst(tracks, recordSize, counts = () => true) {
  const { from, to } = timeline.span;
  const activity = tracks.map((track) => {
    let changes = 0;
    for (let offset = recordAt(track, recordSize, from); track[offset] < to; offset += recordSize) {
      if (counts(track, offset)) changes++;
    }
    return changes;
  });
  return [...tracks.keys()].sort((a, b) => activity[b] - activity[a]);
}

const becomesActive = (track, offset) => changesStatusOrHalt(track, offset) && isTouched(nodeRecord(track, offset));

// firstFew returns the first distinct candidates, in ascending order.
const firstFew = (candidates, count) => [...new Set(candidates)].slice(0, count).sort((a, b) => a - b);

// chooseLanes gives a short window fewer. Their number depends on neither the tick nor the node, so nothing jumps.
function chooseLanes(view) {
  const { agent, pins } = place;
  const isShort = innerHeight < 760;
  const ROOT_AND_SELECTED = [0, view.selected];
  const wanted = ROOT_AND_SELECTED.length + outline.nodes.filter(isActionOrWait).length;
  const busiest = busiestFirst(agent.nodes, NODE_RECORD, becomesActive);
  const actions = busiest.filter((node) => isActionOrWait(outline.nodes[node]));
  const nodes = firstFew([...ROOT_AND_SELECTED, ...actions, ...busiest], Math.min(isShort ? 4 : 7, wanted));
  const pinned = pins.map((name) => agent.varNames.indexOf(name)).filter((variable) => variable >= 0);
  const varCount = clamp(pinned.length, isShort ? 1 : 3, MAX_PINS);
  const variables = firstFew([...pinned, ...busiestFirst(agent.vars, VAR_RECORD)], varCount);
  return [...nodes.map((node) => ({ node })), ...variables.map((variable) => ({ variable }))];
}

const labelOfLane = ({ node, variable }) => outline.nodes[node]?.label ?? place.agent.varNames[variable];

function showTimeline(view) {
  const canvas = $("timeline");
  timeline.span = spanAround();
  timeline.lanes = chooseLanes(view);
  const height = LANE_HEIGHT * (1 + timeline.lanes.length);
  canvas.style.height = `${height}px`;
  canvas.width = Math.max(1, canvas.clientWidth * devicePixelRatio);
  canvas.height = height * devicePixelRatio;
  canvas.textContent = timeline.lanes.map(labelOfLane).join("\n");
  const painter = new Painter(canvas, timeline.span);
  painter.tickLane();
  timeline.lanes.forEach(({ node, variable }, i) => {
    if (node === undefined) painter.varLane(variable, 1 + i);
    else painter.nodeLane(node, 1 + i, node === view.selected);
  });
  painter.outlineFrame(place.frame);
}

function frameAtPointer(event) {
  const { from, to, frameWidth } = timeline.span;
  if (event.offsetX < LANE_LABEL_WIDTH) return place.frame;
  return Math.min(to - 1, from + Math.floor((event.offsetX - LANE_LABEL_WIDTH) / frameWidth));
}

function pressTimeline(event) {
  const lane = timeline.lanes[Math.floor(event.offsetY / LANE_HEIGHT) - 1];
  go({ frame: frameAtPointer(event), node: lane?.node ?? place.node });
}

function dragTimeline(event) {
  if (event.buttons) slide({ frame: frameAtPointer(event) });
}
