// What is said of a run as a whole: its failure or its proof.

function showBanner(run) {
  const { failure } = run;
  $("banner").className = run.outcome;
  showText("verdict", run.headline);
  showText("rule", !run.misses?.some(({ line }) => line.includes(run.rule)) && run.rule);
  showText("note", run.note);
  showText("inputs", run.inputs && `Inputs covered: ${run.inputs}`);
  $("misses").replaceChildren();
  missesOf(run).forEach(listMiss);
  showText("failure", failure?.text);
  $("account").hidden = !failure?.text;
  // For a golden, or a failure with no run, only the full report has the diff or the story.
  $("account").open = Boolean(failure) && !run.misses && (!failure.step || !hasFrames(run)) && !run.isLog;
  showText("to-failure", failureFrame(run) >= 0 && `Go to ${failurePlaceText(run)}`);
  $("banner").hidden = !failure && !run.headline && !run.note && !run.inputs;
}

function failurePlaceText(run) {
  const { failure, agents, ticks } = run;
  const moment = ticks[failureFrame(run)] < 0 ? "the reset" : `tick ${failure.tick}`;
  return failure.agent && agents.length > 1 ? `${moment}, agent ${failure.agent}` : moment;
}

function missesOf({ misses, failure }) {
  if (misses) return misses;
  return failure?.message ? [{ message: failure.message }] : [];
}

function listMiss({ at, line, message, detail }) {
  const item = make($("misses"), "li");
  make(item, "p", { class: "message" }, message);
  if (line) make(item, "pre", { class: "line", title: at }, `${fileAndLine(at)}  ${line}`);
  if (!detail) return;
  const block = make(item, "pre", { class: "detail" });
  for (const text of detail.split("\n")) {
    make(block, "div", { class: { "+": "s1", "-": "s2" }[text[0]] ?? "" }, text);
  }
}
