// The outcomes that no scenario reached, by file. Each leads to its node.

function showGaps() {
  $("gaps-section").hidden = !place.coverage || !data.coverage;
  if ($("gaps-section").hidden || $("gaps").hasChildNodes()) return;
  if (data.gaps.length === 0) make($("gaps"), "p", {}, "There is none: every outcome is covered.");
  for (const [file, gaps] of Map.groupBy(data.gaps, ({ at }) => fileOf(at))) {
    make($("gaps"), "h4", {}, `${file} (${gaps.length})`);
    gaps.forEach(listGap);
  }
  setTabStop($("gaps"), $("gaps").querySelector("a[href]"));
  keepTabStop($("gaps"), "a[href]");
}

function listGap({ at, label, missing }) {
  const link = make($("gaps"), "a", { title: at }, label);
  make(link, "small", {}, ` ${missing.join(", ")}`);
  const found = nodePlaces.get(at);
  if (!found) {
    link.title = `${at}: no run on this page has its tree`;
    return;
  }
  link.tabIndex = -1;
  const node = data.trees[found.agent.tree].findIndex((other) => other.at === at && other.label === label);
  linkTo(link, { ...openingOf(found.run), ...found, node: node < 0 ? found.node : node, coverage: true });
}
