// The list of scenarios, and the totals above it.

const OUTCOME_MARKS = { passed: "✓ ", failed: "✗ ", skipped: "– " };

function listRuns() {
  $("totals").textContent = totalsText();
  for (const run of data.runs) {
    run.link = make($("runs"), "a", { class: run.outcome, title: run.at, tabindex: -1 });
    make(run.link, "b", {}, OUTCOME_MARKS[run.outcome]);
    run.link.append(run.name);
    make(run.link, "small", {}, run.verdict ?? fileAndLine(run.at));
    linkTo(run.link, openingOf(run), leaveList);
  }
  keepTabStop($("runs"), "a");
}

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

function markOpenRun() {
  $("runs").querySelector("[aria-current]")?.removeAttribute("aria-current");
  place.run?.link.setAttribute("aria-current", "true");
  place.run?.link.scrollIntoView({ block: "nearest" });
  placeListStop();
}

function placeListStop() {
  const shown = [place.run, ...data.runs].find((run) => run && !run.link.hidden);
  setTabStop($("runs"), shown?.link);
}

function filterRuns() {
  const wanted = $("search").value.toLowerCase();
  for (const run of data.runs) {
    run.link.hidden = !`${run.name} ${run.at}`.toLowerCase().includes(wanted);
  }
  placeListStop();
}

// showList is for a narrow window, where the list covers the run.
function showList(isShown) {
  document.body.classList.toggle("listing", isShown);
  $("menu").setAttribute("aria-expanded", isShown);
}

function leaveList() {
  showList(false);
  $(place.run ? "tree" : "problems").focus({ preventScroll: true });
}
