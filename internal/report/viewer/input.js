// Keys and the mouse, and the start.

// isForBrowser reports whether a key press is a shortcut, or belongs to the control that has the focus.
function isForBrowser({ target, key, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey || target.matches("#search, #find, #jump")) return true;
  if (target.matches("select")) return /Up|Down| /.test(key);
  return key === " " && target.matches("button, input, summary");
}

const stepFrames = (frames) => slide({ frame: place.frame + frames });
const goToChange = (direction) => slide({ frame: nextChange(place, direction) });

function actionsOfKeys(stride) {
  const ofTree = {
    ArrowDown: () => stepNode(stride),
    ArrowUp: () => stepNode(-stride),
    " ": () => toggleFold(currentView().selected),
    Escape: () => slide({ node: null }),
    "/": () => $("find").select(),
    "+": () => zoomBy(ZOOM_STEP),
    "=": () => zoomBy(ZOOM_STEP),
    "-": () => zoomBy(1 / ZOOM_STEP),
  };
  const ofTicks = {
    ArrowRight: () => stepFrames(stride),
    ArrowLeft: () => stepFrames(-stride),
    Home: () => stepFrames(-Infinity),
    End: () => stepFrames(Infinity),
    n: () => goToChange(1),
    p: () => goToChange(-1),
  };
  return hasFrames(place.run) ? { ...ofTree, ...ofTicks } : ofTree;
}

function onKey(event) {
  if (!place.agent || isForBrowser(event)) return;
  const action = actionsOfKeys(event.shiftKey ? 10 : 1)[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

function onFindKey(event) {
  if (event.key === "Enter") nextMatch(event.shiftKey ? -1 : 1);
  if (event.key === "Escape") $("tree").focus();
}

function onFindInput() {
  findNodes();
  slide({ node: outline.matches[0] ?? place.node });
}

// A pinch on a touchpad comes as a wheel with Ctrl.
function onWheel(event) {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  zoomBy(event.deltaY < 0 ? ZOOM_STEP : 1 / ZOOM_STEP);
}

function jumpToTypedTick() {
  const typed = $("jump").valueAsNumber;
  slide({ frame: Number.isNaN(typed) ? place.frame : frameOfTick(place.run, Math.max(1, typed)) });
}

// switchAgent keeps the node only if the tree is the same.
function switchAgent() {
  const agent = place.run.agents[$("agent").selectedIndex];
  go({ agent, node: agent.tree === place.agent.tree ? place.node : null });
}

function refold() {
  outline.folds.clear();
  render();
  reveal(currentView().selected);
}

document.addEventListener("keydown", onKey);
window.addEventListener("popstate", readAddress);
window.addEventListener("pageshow", readAddress);
window.addEventListener("resize", render);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", render);
$("menu").onclick = () => showList(!document.body.classList.contains("listing"));
$("search").oninput = filterRuns;
$("agent").onchange = switchAgent;
$("coverage").onchange = () => go({ coverage: $("coverage").checked });
$("to-failure").onclick = () => go(openingOf(place.run));
$("find").oninput = onFindInput;
$("find").onkeydown = onFindKey;
$("follow").checked = true;
$("fold").onchange = refold;
$("tree").addEventListener("wheel", onWheel, { passive: false });
$("back").onclick = () => stepFrames(-1);
$("forward").onclick = () => stepFrames(1);
$("next").onclick = () => goToChange(1);
$("jump").onchange = jumpToTypedTick;
$("jump").onkeyup = (event) => event.key === "Enter" && $("tree").focus({ preventScroll: true });
$("timeline").onpointerdown = pressTimeline;
$("timeline").onpointermove = dragTimeline;
$("scrub").oninput = () => slide({ frame: Number($("scrub").value) });
keepTabStop($("vars"), "button");

listRuns();
listProblems();
readAddress();
