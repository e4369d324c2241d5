// Drawing the lanes of the timeline.

function readColours() {
  const style = getComputedStyle(document.documentElement);
  const colour = (name) => style.getPropertyValue(name);
  return {
    soft: colour("--soft"),
    accent: colour("--accent"),
    page: colour("--page"),
    ink: colour("--ink"),
    line: colour("--line"),
    halt: colour("--halt"),
    byStatus: ["--page", "--s1", "--s2", "--s3", "--s4"].map(colour),
  };
}

class Painter {
  // The canvas must be clear.
  constructor(canvas, span) {
    this.canvas = canvas;
    this.span = span;
    this.colours = readColours();
    this.pen = canvas.getContext("2d");
    this.pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.pen.font = "11px system-ui, sans-serif";
  }

  // x returns the left edge of a frame.
  x(frame) {
    return LANE_LABEL_WIDTH + (frame - this.span.from) * this.span.frameWidth;
  }

  // fill colours a lane from one frame up to another.
  fill(colour, from, to, lane) {
    this.pen.fillStyle = colour;
    this.pen.fillRect(this.x(from), lane * LANE_HEIGHT + 1, (to - from) * this.span.frameWidth - 1, LANE_HEIGHT - 2);
  }

  write(text, colour, left, lane, maxWidth) {
    const BASELINE = 12;
    this.pen.fillStyle = colour;
    this.pen.fillText(this.shorten(text, maxWidth), left, lane * LANE_HEIGHT + BASELINE);
  }

  // shorten cuts text to a width and ends it with an ellipsis. It returns "" if not one character fits.
  shorten(text, maxWidth) {
    const MAX_CHARACTERS = 60;
    const characters = [...text].slice(0, MAX_CHARACTERS);
    const fits = (candidate) => this.pen.measureText(candidate).width <= maxWidth;
    const whole = characters.join("");
    if (fits(whole)) return whole;
    for (let kept = characters.length - 2; kept > 0; kept--) {
      const shortened = characters.slice(0, kept).join("") + "…";
      if (fits(shortened)) return shortened;
    }
    return "";
  }

  label(text, isChosen, lane) {
    this.write(text, isChosen ? this.colours.accent : this.colours.soft, 0, lane, LANE_LABEL_WIDTH - 8);
  }

  // tickLane numbers the ticks, as many as have room, and marks the one that failed.
  tickLane() {
    const MIN_SPACING = 44;
    const { from, to, frameWidth } = this.span;
    this.label("tick", false, 0);
    const failed = failureFrame(place.run);
    if (from <= failed && failed < to) {
      this.pen.globalAlpha = 0.3;
      this.fill(this.colours.byStatus[FAILURE], failed, failed + 1, 0);
      this.pen.globalAlpha = 1;
    }
    const stride = Math.ceil(MIN_SPACING / frameWidth);
    for (let frame = from; frame + stride <= to; frame += stride) {
      const tick = place.run.ticks[frame];
      this.write(tick < 0 ? resetWord(place.run, frame) : `${tick}`, this.colours.soft, this.x(frame) + 3, 0, 60);
    }
  }

  nodeLane(node, lane, isSelected) {
    const { colours } = this;
    this.label(outline.nodes[node].label, isSelected, lane);
    for (let frame = this.span.from; frame < this.span.to; frame++) {
      const { status, halt, earlier } = cellAt(place.agent, node, frame);
      this.fill(halt ? colours.halt : colours.byStatus[status], frame, frame + 1, lane);
      if (earlier) this.fill(colours.byStatus[earlier], frame, frame + 0.75, lane);
      const glyph = halt ? "H" : GLYPHS[earlier || status];
      if (halt || status !== NOT_TICKED) this.write(glyph, colours.page, this.x(frame) + 2, lane, 30);
    }
  }

  varLane(variable, lane) {
    const { from, to, frameWidth } = this.span;
    const track = place.agent.vars[variable];
    const name = place.agent.varNames[variable];
    this.label(`${name} =`, place.pins.includes(name), lane);
    for (let offset = recordAt(track, VAR_RECORD, from); track[offset] < to; offset += VAR_RECORD) {
      const start = Math.max(from, track[offset]);
      const end = Math.min(to, track[offset + VAR_RECORD] ?? to);
      const value = data.strings[track[offset + 1]];
      this.fill(this.colours.line, start, end, lane);
      this.write(value, this.colours.ink, this.x(start) + 3, lane, (end - start) * frameWidth - 5);
    }
  }

  outlineFrame(frame) {
    this.pen.strokeStyle = this.colours.accent;
    this.pen.lineWidth = 2;
    const height = this.canvas.clientHeight - LANE_HEIGHT - 1;
    this.pen.strokeRect(this.x(frame), LANE_HEIGHT, this.span.frameWidth - 1, height);
  }
}
