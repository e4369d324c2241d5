// What is wrong beside the scenarios: missed gates, errors and warnings. Notes say what was assumed.

const LEVELS = [
  { level: "gate", noun: "missed gate", heading: "Missed gates" },
  { level: "error", noun: "error", heading: "Errors: these files did not run" },
  { level: "warning", noun: "warning", heading: "Warnings" },
  { level: "note", noun: "note", heading: "Notes" },
];

const problemsOf = (level) => data.problems.filter((problem) => problem.level === level);

function problemsText() {
  const present = LEVELS.filter(({ level }) => problemsOf(level).length > 0);
  return present.map(({ level, noun }) => counted(problemsOf(level).length, noun)).join(", ");
}

function listProblems() {
  const worst = LEVELS.find(({ level }) => problemsOf(level).length > 0)?.level;
  for (const id of ["alarm", "small-alarm"]) {
    showText(id, worst && `${worst === "note" ? "" : "⚠ "}${problemsText()}`);
    $(id).className = worst ?? "";
    linkTo($(id), openingOf(null), leaveList);
  }
  for (const { level, heading } of LEVELS) {
    if (problemsOf(level).length > 0) make($("problems"), "h3", {}, heading);
    problemsOf(level).forEach(listProblem);
  }
}

function listProblem({ level, text, at }) {
  const item = make($("problems"), "div", { class: `problem ${level}` });
  make(item, "pre", {}, text);
  const found = nodePlaces.get(at);
  if (found) linkTo(make(item, "a", {}, "Show the node"), { ...openingOf(found.run), ...found });
}
