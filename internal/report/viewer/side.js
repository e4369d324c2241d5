// The panel beside the tree: why, the tick's events, the variables, and the node.

// reasonText is a node's reason, or its nearest ancestor's if it has none.
// In the recorded text, a node's index between NULs stands for that node's evidence.
function reasonText(view, node) {
  while (!view.cell(node).reason) node = outline.nodes[node].parent;
  const recorded = data.strings[view.cell(node).reason];
  return recorded.replace(/\0(\d+)\0/g, (_, quoted) => data.strings[view.cell(Number(quoted)).evidence]);
}

function showWhy(view) {
  const node = outline.nodes[view.selected];
  $("why-section").hidden = !hasFrames(place.run);
  if (hasFrames(place.run)) $("why").textContent = `${node.title} ${reasonText(view, view.selected)}`;
}

function showAbout(view) {
  const node = outline.nodes[view.selected];
  $("about").replaceChildren();
  const facts = {
    name: node.title,
    type: node.type,
    settings: node.settings,
    at: node.at,
    missing: place.coverage && node.missing?.join(", "),
    covered: place.coverage && node.seen?.join(", "),
  };
  for (const [name, value] of Object.entries(facts)) {
    if (!value) continue;
    make($("about"), "dt", {}, name);
    make($("about"), "dd", {}, value);
  }
}

const EVENT_CLASSES = { [HALT_EVENT]: "halted", [INPUT_EVENT]: "input", [EFFECT_EVENT]: "effect" };
const EVENT_GLYPHS = { ...GLYPHS, [INPUT_EVENT]: "→", [EFFECT_EVENT]: "=" };

function showEvents(view) {
  $("events-section").hidden = view.events.length === 0;
  $("events").replaceChildren();
  for (const { kind, node, text, value, halt } of view.events) {
    const item = make($("events"), "li", { class: EVENT_CLASSES[kind] ?? `s${kind}` });
    make(item, "b", {}, halt ? `H${halt}` : (EVENT_GLYPHS[kind] ?? "·"));
    const words = [outline.nodes[node]?.label, value ? `${text}: ${value}` : text];
    make(item, "span", {}, words.join(" ").trim());
    if (node < 0) continue;
    item.setAttribute("aria-current", node === view.selected);
    item.onclick = () => go({ node });
  }
  revealEvent();
}

// revealEvent scrolls to the selected node's last event, unless one is in sight. It moves only the list.
function revealEvent() {
  const list = $("events");
  const items = [...list.querySelectorAll('[aria-current="true"]')];
  const bottomOf = (item) => item.offsetTop + item.offsetHeight;
  const isInSight = (item) => item.offsetTop >= list.scrollTop && bottomOf(item) <= list.scrollTop + list.clientHeight;
  if (items.length > 0 && !items.some(isInSight)) list.scrollTop = bottomOf(items.at(-1)) - list.clientHeight;
}

// showVars lists those that are pinned, then those that the tick changed, and then the rest.
function showVars(view) {
  const { agent, frame, run, pins } = place;
  $("vars-section").hidden = !hasFrames(run) || agent.vars.length === 0;
  const focused = $("vars").querySelector(":focus")?.value;
  $("vars").replaceChildren();
  if ($("vars-section").hidden) return;
  const FEW = 8;
  const writes = agent.varNames.map((_, variable) => view.events.filter((event) => event.variable === variable));
  const rank = (variable) => {
    if (pins.includes(agent.varNames[variable])) return 0;
    return agent.varNames.length > FEW && writes[variable].length > 0 ? 1 : 2;
  };
  for (const variable of [...agent.varNames.keys()].sort((a, b) => rank(a) - rank(b))) {
    listVar(agent.varNames[variable], valueAt(agent, variable, frame), writes[variable]);
  }
  const buttons = [...$("vars").querySelectorAll("button")];
  const stop = buttons.find((button) => button.value === focused);
  setTabStop($("vars"), stop ?? buttons[0]);
  stop?.focus();
}

function listVar(name, value, writes) {
  const changes = writes.filter((write) => !write.value.endsWith(", as it was"));
  const row = make($("vars"), "tr");
  const isPinned = place.pins.includes(name);
  const attributes = { value: name, tabindex: -1, "aria-pressed": isPinned, title: "Pin it to the timeline" };
  const button = make(make(row, "td"), "button", attributes, name);
  button.onclick = () => slide({ pins: isPinned ? place.pins.filter((pin) => pin !== name) : [...place.pins, name] });
  // A long tick's events may lack a later change.
  const isWholeChange = changes.length === 1 && changes[0].value.endsWith(` → ${value}`);
  make(row, "td", {}, isWholeChange ? changes[0].value : value);
  if (changes.length === 0) return;
  const source = changes.at(-1).kind === INPUT_EVENT ? "input" : "effect";
  row.className = `changed ${source}`;
  make(make(row, "td"), "small", {}, source);
}
